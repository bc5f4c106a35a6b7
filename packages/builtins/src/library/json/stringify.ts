import { JSWrapper, JsonWriter, Type, WriteStatus } from "@flatplane/layout";
import { Call, type GuestValue, getField, hasType, IsObject, kernel, setField } from "../macros.ts";
import { ThrowStackOverflow } from "../operations/calls.ts";
import { clampedIndex, LengthOfArrayLike } from "../operations/conversions.ts";
import { constructorNameOf, describe, typeError } from "../operations/errors.ts";
import { IsArray, isExotic } from "../operations/internal-methods.ts";
import { append } from "../operations/lists.ts";
import { createKeySet, EnumerableOwnKeys } from "../operations/objects.ts";

const MAX_GAP = 10;

/** The primitive that a Number, String, Boolean or BigInt object is written as; any other value as it is. */
function unwrap(value: GuestValue): unknown {
  if (hasType(value, Type.JSStringWrapper)) return `${value}`;
  if (!hasType(value, Type.JSWrapper)) return value;
  const primitive = getField(value, JSWrapper.value);
  if (typeof primitive === "symbol") return value;
  return typeof primitive === "number" ? +value : primitive;
}

function isStringOrNumber(value: unknown): boolean {
  const primitive = hasType(value, Type.JSStringWrapper, Type.JSWrapper) ? getField(value, JSWrapper.value) : value;
  return typeof primitive === "string" || typeof primitive === "number";
}

function listProperties(replacer: unknown[]): string[] {
  const length = LengthOfArrayLike(replacer);
  const keys: string[] = [];
  const seen = createKeySet();
  for (let index = 0; index < length; index++) {
    const item = replacer[index];
    if (!isStringOrNumber(item)) continue;
    const key = `${item}`;
    if (!(key in seen)) append(keys, key);
    seen[key] = true;
  }
  return keys;
}

function gapOf(given: unknown): string {
  const space = unwrap(given);
  if (typeof space === "string") return space.length > MAX_GAP ? kernel.substring(space, 0, MAX_GAP) : space;
  return typeof space === "number" ? kernel.substring("          ", 0, clampedIndex(space, MAX_GAP)) : "";
}

/** Does all that may run guest code for one property, and hands the writer the value that is left. */
function supply(writer: unknown, holder: GuestValue, key: string | number, replacer: unknown): unknown {
  let value = holder[key];
  if (IsObject(value) || typeof value === "bigint") {
    const toJSON = (value as GuestValue).toJSON;
    if (typeof toJSON === "function") value = Call(toJSON, value, `${key}`);
  }
  if (replacer !== undefined) value = Call(replacer, holder, `${key}`, value);
  if (hasType(value, Type.JSStringWrapper, Type.JSWrapper)) value = unwrap(value);
  if (typeof value === "bigint") throw typeError("Do not know how to serialize a BigInt");
  if (typeof value === "object" && isExotic(value)) {
    const isListed = IsObject(getField(writer, JsonWriter.filter));
    if (IsArray(value)) setField(writer, JsonWriter.members, LengthOfArrayLike(value));
    else setField(writer, JsonWriter.members, isListed ? undefined : EnumerableOwnKeys(value));
  }
  setField(writer, JsonWriter.value, value);
  return value;
}

function describeKey(key: string | number): string {
  if (typeof key === "number") return `index ${key}`;
  return key === "" ? "<anonymous>" : `property '${describe(key)}'`;
}

function describeHolder(holder: object): string {
  return `object with constructor '${constructorNameOf(holder) || "Object"}'`;
}

/** Names the first and last links of the circle. */
function circleError(writer: unknown): GuestValue {
  const path = kernel.openJsonHolders(writer);
  const last = path.length - 2;
  let start = 0;
  while (path[start] !== getField(writer, JsonWriter.value)) start += 2;
  let text = `Converting circular structure to JSON\n    --> starting at ${describeHolder(path[start])}`;
  for (let index = start + 2; index <= last; index += 2) {
    if (index <= start + 4 || index === last)
      text += `\n    |     ${describeKey(path[index - 1])} -> ${describeHolder(path[index])}`;
    else if (index === start + 6) text += "\n    |     ...";
  }
  return typeError(`${text}\n    --- ${describeKey(path[last + 1])} closes the circle`);
}

/** https://tc39.es/ecma262/#sec-json.stringify */
export function stringify(value: unknown, given: unknown, space: unknown): string | undefined {
  const replacer = typeof given === "function" ? given : undefined;
  let filter: unknown = replacer !== undefined;
  if (replacer === undefined && IsArray(given)) filter = listProperties(given);
  const writer = kernel.createJsonWriter(space === undefined ? "" : gapOf(space), filter);
  const root = supply(writer, { "": value }, "", replacer);
  if (root === undefined || typeof root === "symbol" || typeof root === "function") return undefined;
  for (;;) {
    const status = kernel.writeJson(writer);
    if (status === WriteStatus.Done) return getField(writer, JsonWriter.value);
    if (status === WriteStatus.NeedsValue) {
      supply(writer, getField(writer, JsonWriter.holder), getField(writer, JsonWriter.key), replacer);
    } else if (status === WriteStatus.Circular) throw circleError(writer);
    else if (status === WriteStatus.TooDeep) ThrowStackOverflow();
  }
}
