import { loneProperties, scripts, sequences } from "@flatplane/regexp/tables";
import { unpack } from "./packing.ts";
import { type Ranges, toggle } from "./ranges.ts";

const decoded = new Map<string, Ranges | undefined>();

function lookUp<T>(table: Record<string, T>, name: string): T | undefined {
  const names = Object.keys(table).find((key) => key.split(",").includes(name));
  return names === undefined ? undefined : table[names];
}

function decode(key: string, value: string | null): Ranges | undefined {
  if (value === null || key === "General_Category" || key === "gc") {
    const packed = lookUp(loneProperties, value ?? key);
    return packed === undefined ? undefined : unpack(packed);
  }
  const script = lookUp(scripts, value);
  if (!script) return undefined;
  return key === "Script" || key === "sc" ? unpack(script[0]) : toggle(unpack(script[0]), unpack(script[1]));
}

/** The code points of `\p{key=value}`. The parser has checked the names, but may know a later Unicode than the data. */
export function propertyRanges(key: string, value: string | null): Ranges | undefined {
  const name = `${key}=${value}`;
  if (!decoded.has(name)) decoded.set(name, decode(key, value));
  return decoded.get(name);
}

/** The members of a property of strings, each as its code points. */
export function propertySequences(name: string): number[][] {
  if (name === "RGI_Emoji") return Object.keys(sequences).flatMap(propertySequences);
  const numbers = unpack(sequences[name] ?? "", 0);
  const members: number[][] = [];
  for (let at = 0; at < numbers.length; ) {
    const before = members.at(-1) ?? [];
    const length = numbers[at++];
    const member = before.slice(0, numbers[at++]);
    while (member.length < length) member.push(numbers[at++] + (before[member.length] ?? 0));
    members.push(member);
  }
  return members;
}
