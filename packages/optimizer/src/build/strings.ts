/** The characters of strings. */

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
