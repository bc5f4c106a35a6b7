/** https://tc39.es/ecma262/#sec-json-object */

import { Attribute, JSRecordHolder, Type } from "@flatplane/layout";
import { hasType, IsObject, kernel, setField } from "../macros.ts";
import { defineGlobal, defineMethods, defineToStringTag } from "../operations/define.ts";
import { syntaxError } from "../operations/errors.ts";
import { SetIntegrityLevel } from "../operations/objects.ts";
import { ParseJSON, parse } from "./parse.ts";
import { stringify } from "./stringify.ts";

function isSpace(character: string): boolean {
  return character === " " || character === "\t" || character === "\n" || character === "\r";
}

/** https://tc39.es/proposal-json-parse-with-source/#sec-json.rawjson */
function rawJSON(value: unknown): object {
  const text = `${value}`;
  if (text === "" || isSpace(text[0]) || isSpace(text[text.length - 1]) || IsObject(ParseJSON(text))) {
    throw syntaxError("Invalid value for JSON.rawJSON");
  }
  const raw = kernel.createObjectOfType(null, Type.JSRawJson, 0);
  setField(raw, JSRecordHolder.record, text);
  kernel.defineOwn(raw, "rawJSON", text, Attribute.Default);
  SetIntegrityLevel(raw, "frozen");
  return raw;
}

/** https://tc39.es/proposal-json-parse-with-source/#sec-json.israwjson */
function isRawJSON(value: unknown): boolean {
  return hasType(value, Type.JSRawJson);
}

const JSONObject = {};
defineGlobal("JSON", JSONObject);
defineMethods(JSONObject, { parse, stringify, rawJSON, isRawJSON });
defineToStringTag(JSONObject, "JSON");
