/** Arrays and `arguments` objects that the graph made itself, and so can spread. */

import type { Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { Kind } from "../hir/types.ts";
import type { Builder } from "./builder.ts";
import { itemOfKinds, present, shapesOfKinds } from "./elements.ts";
import { CAPACITY, ELEMENTS } from "./fields.ts";

/**
 * The list's items, if their number is known. It may have been changed since it was made, so they are checked and
 * loaded like any others. All of that goes when the list does not escape.
 */
export function unpackList(b: Builder, list: Node): Node[] | null {
  const made = b.lists.get(list);
  if (made === undefined || b.failed("list")) return null;
  const { length, values, kind } = made;
  b.guard(Op.CheckShape, [list], "list", 0, [list.inputs[0].value]);
  const count = b.guard(Op.ToInt32, [b.load(length, list)], "list", Kind.Smi, null, Kind.Smi);
  b.check(b.add(Op.Equal, [count, b.number(values.length)]), "list");
  if (values.length === 0) return [];
  const elements = b.load(ELEMENTS, list);
  b.checkShapes(elements, shapesOfKinds(kind), "list");
  b.guard(Op.CheckBounds, [b.number(values.length - 1), b.load(CAPACITY, elements)], "list");
  const item = itemOfKinds(kind);
  return values.map((original, index) => {
    const value = b.load(item, elements, b.number(index));
    const shapes = b.hintFor(original);
    if (shapes !== null) b.hint(value, shapes);
    return present(b, item, value, "list");
  });
}
