/** https://tc39.es/ecma262/#sec-getsubstitution, in two steps, so that a template is read once for all matches. */

import { Part } from "../../kernel/regexp/results.ts";
import { type GuestValue, kernel } from "../macros.ts";
import { append } from "../operations/lists.ts";

/** Text; the number of a capture, or a Part; or the name of a capture. */
export type ReplacementPart = string | number | { name: string };

function digitAt(template: string, index: number): number {
  const digit = index < template.length ? kernel.codeUnitAt(template, index) - 0x30 : -1;
  return digit <= 9 ? digit : -1;
}

const MAX_KEPT_TEMPLATE = 256;
/** The last short template, since a loop tends to use one again and again. */
let last = { template: "", groupCount: 0, hasNames: false, parts: [] as ReplacementPart[] };

/** `groupCount` does not count the whole match. The list must not be changed. */
export function parseReplacement(template: string, groupCount: number, hasNames: boolean): ReplacementPart[] {
  if (last.template === template && last.groupCount === groupCount && last.hasNames === hasNames) return last.parts;
  const parts = splitTemplate(template, groupCount, hasNames);
  if (template.length <= MAX_KEPT_TEMPLATE) last = { template, groupCount, hasNames, parts };
  return parts;
}

function splitTemplate(template: string, groupCount: number, hasNames: boolean): ReplacementPart[] {
  const parts: ReplacementPart[] = [];
  let copied = 0;
  let mayHaveName = hasNames;
  for (let end = 0; ; ) {
    const dollar = kernel.stringIndexOf(template, "$", end);
    if (dollar < 0 || dollar + 1 === template.length) break;
    const next = template[dollar + 1];
    let part: ReplacementPart | undefined;
    end = dollar + 2;
    if (next === "$") part = "$";
    else if (next === "&") part = 0;
    else if (next === "`") part = Part.Before;
    else if (next === "'") part = Part.After;
    else if (next === "<" && mayHaveName) {
      const close = kernel.stringIndexOf(template, ">", end);
      mayHaveName = close >= 0;
      if (mayHaveName) {
        part = { name: kernel.substring(template, end, close) };
        end = close + 1;
      }
    } else {
      let group = digitAt(template, dollar + 1);
      const second = digitAt(template, end);
      if (group >= 0 && second >= 0 && group * 10 + second <= groupCount) {
        group = group * 10 + second;
        end++;
      }
      if (group > 0 && group <= groupCount) part = group;
    }
    if (part === undefined) continue;
    if (dollar > copied) append(parts, kernel.substring(template, copied, dollar));
    append(parts, part);
    copied = end;
  }
  if (copied < template.length) append(parts, kernel.substring(template, copied, template.length));
  return parts;
}

/** `captures` starts with the whole match. */
export function GetSubstitution(
  parts: ReplacementPart[],
  captures: (string | undefined)[],
  text: string,
  position: number,
  groups: GuestValue,
): string {
  let result = "";
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (typeof part === "string") result += part;
    else if (typeof part !== "number") {
      const capture = groups[part.name];
      if (capture !== undefined) result += `${capture}`;
    } else if (part >= 0) result += captures[part] ?? "";
    else if (part === Part.Before) result += kernel.substring(text, 0, position);
    else result += kernel.substring(text, position + captures[0]!.length, text.length);
  }
  return result;
}
