/** The characters of strings. */

import { CHARACTER_STRING_BYTES, CHARACTER_STRINGS } from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { Kind, STRING } from "../hir/types.ts";
import type { Builder } from "./builder.ts";
import { withinBounds } from "./elements.ts";
import { STRING_LENGTH } from "./fields.ts";
import type { Arm } from "./flow.ts";

export function character(b: Builder, unit: Node): Node {
  const string = b.add(Op.Character, [unit]);
  string.type = STRING;
  return string;
}

/** Gives `read` of the code unit at an index. Past the end it fails, unless there is an `outside`. */
export function readUnit(
  b: Builder,
  string: Node,
  index: Node,
  read: (unit: Node) => Node,
  outside: Arm | null,
): Node | null {
  const inside = (): Node => read(b.guard(Op.CodeUnit, [string, index], "slow", 0, null, Kind.Smi));
  return withinBounds(b, index, b.load(STRING_LENGTH, string), inside, outside);
}

/** The code unit of a string that is known to have just one; otherwise null. */
export function soleUnit(b: Builder, string: Node): Node | null {
  if (string.op === Op.Character) return string.inputs[0];
  const offset = string.op === Op.Constant ? string.value - CHARACTER_STRINGS : -1;
  const isSingle = offset >= 0 && offset < 256 * CHARACTER_STRING_BYTES;
  return isSingle ? b.number(offset / CHARACTER_STRING_BYTES) : null;
}
