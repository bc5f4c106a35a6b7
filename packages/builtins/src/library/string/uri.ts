/** https://tc39.es/ecma262/#sec-uri-handling-functions, and Annex B's `escape` and `unescape`. */

import { globalObject } from "../intrinsics.ts";
import { kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { uriError } from "../operations/errors.ts";

const UNRESERVED = "_-.!~*'()";
const RESERVED = ";/?:@&=+$,#";

function wellFormed(result: string | undefined): string {
  if (result === undefined) throw uriError("URI malformed");
  return result;
}

defineMethods(globalObject, {
  decodeURI: (uri: unknown): string => wellFormed(kernel.percentDecode(`${uri}`, RESERVED, true)),
  decodeURIComponent: (component: unknown): string => wellFormed(kernel.percentDecode(`${component}`, "", true)),
  encodeURI: (uri: unknown): string => wellFormed(kernel.percentEncode(`${uri}`, UNRESERVED + RESERVED, true)),
  encodeURIComponent: (component: unknown): string =>
    wellFormed(kernel.percentEncode(`${component}`, UNRESERVED, true)),
  escape: (text: unknown): string => kernel.percentEncode(`${text}`, "_@*+-./", false),
  unescape: (text: unknown): string => kernel.percentDecode(`${text}`, "", false),
});
