/** https://tc39.es/ecma262/#sec-uri-handling-functions, and Annex B's `escape` and `unescape`. */

import { globalObject } from "../intrinsics.ts";
import { kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { uriError } from "../operations/errors.ts";

const UNRESERVED = "_-.!~*'()";
const RESERVED = ";/?:@&=+$,#";
const KEPT_IN_URI = UNRESERVED + RESERVED;

function throwMalformed(): never {
  throw uriError("URI malformed");
}

defineMethods(globalObject, {
  decodeURI: (uri: unknown): string => kernel.percentDecode(`${uri}`, RESERVED, true) ?? throwMalformed(),
  decodeURIComponent: (component: unknown): string =>
    kernel.percentDecode(`${component}`, "", true) ?? throwMalformed(),
  encodeURI: (uri: unknown): string => kernel.percentEncode(`${uri}`, KEPT_IN_URI, true) ?? throwMalformed(),
  encodeURIComponent: (component: unknown): string =>
    kernel.percentEncode(`${component}`, UNRESERVED, true) ?? throwMalformed(),
  escape: (text: unknown): string => kernel.percentEncode(`${text}`, "_@*+-./", false),
  unescape: (text: unknown): string => kernel.percentDecode(`${text}`, "", false),
});
