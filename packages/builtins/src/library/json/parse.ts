import { JsonReader, ReadStatus } from "@flatplane/layout";
import { Call, type GuestValue, getField, IsObject, kernel } from "../macros.ts";
import { LengthOfArrayLike, SameValue } from "../operations/conversions.ts";
import { CreateDataProperty, Delete, IsArray } from "../operations/internal-methods.ts";
import { EnumerableOwnKeys } from "../operations/objects.ts";
import { parseFailure } from "./parse-errors.ts";

/** What a value was when it had just been parsed. */
interface ParseRecord {
  value: unknown;
  /** The source text of a primitive, or the records of an array's or object's members by their keys. */
  details: GuestValue;
}

function read(text: string, keepsSource: boolean): GuestValue {
  const reader = kernel.createJsonReader(text, keepsSource);
  let status: number = ReadStatus.Unfinished;
  while (status === ReadStatus.Unfinished) status = kernel.readJson(reader);
  const result = getField(reader, JsonReader.result);
  if (status !== ReadStatus.Done) throw parseFailure(text, status, result);
  return result;
}

/** https://tc39.es/ecma262/#sec-ParseJSON */
export function ParseJSON(text: string): GuestValue {
  return read(text, false);
}

/** `source` is the same tree as `value`, with each primitive's text in its place. It is used up. */
function createRecord(value: GuestValue, source: GuestValue): ParseRecord {
  if (IsObject(source)) {
    const details: GuestValue = source;
    const keys = IsArray(source) ? undefined : EnumerableOwnKeys(source);
    const count = (keys ?? details).length;
    for (let index = 0; index < count; index++) {
      const key = keys === undefined ? index : keys[index];
      details[key] = createRecord(value[key], details[key]);
    }
  }
  return { value, details: source };
}

/** https://tc39.es/proposal-json-parse-with-source/#sec-internalizejsonproperty */
function InternalizeJSONProperty(
  holder: GuestValue,
  key: string | number,
  reviver: unknown,
  record: ParseRecord | undefined,
): unknown {
  const value = holder[key];
  const details = record !== undefined && SameValue(record.value, value) ? record.details : undefined;
  if (!IsObject(value)) return Call(reviver, holder, `${key}`, value, details === undefined ? {} : { source: details });
  const keys = IsArray(value) ? undefined : EnumerableOwnKeys(value);
  const count = keys === undefined ? LengthOfArrayLike(value) : keys.length;
  for (let index = 0; index < count; index++) {
    const member = keys === undefined ? index : keys[index];
    const known = details === undefined ? undefined : kernel.ownValue(details, member);
    const revived = InternalizeJSONProperty(value, member, reviver, known);
    if (revived === undefined) Delete(value, member);
    else CreateDataProperty(value, member, revived);
  }
  return Call(reviver, holder, `${key}`, value, {});
}

/** https://tc39.es/ecma262/#sec-json.parse */
export function parse(input: unknown, reviver: unknown): unknown {
  const text = `${input}`;
  const value = ParseJSON(text);
  if (typeof reviver !== "function") return value;
  const record = kernel.mayReadArgument(reviver, 2) ? createRecord(value, read(text, true)) : undefined;
  return InternalizeJSONProperty({ "": value }, "", reviver, record);
}
