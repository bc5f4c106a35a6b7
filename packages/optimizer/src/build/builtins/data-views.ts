/** The intrinsics behind a DataView's methods, once inlining has made their type and byte order constant. */

import { Type } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { type Field, STORAGE } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import type { Builder } from "../builder.ts";
import { fitToTyped, placeInView, TYPED_ITEMS, typedLength } from "../typed-arrays.ts";

/** The field and the inputs that reach an element, behind guards; undefined if that is for the kernel. */
function locate(b: Builder, view: Node, offset: Node, order: Node, type: Node): [Field, Node[]] | undefined {
  const item = type.op === Op.Number ? TYPED_ITEMS.get(type.value) : undefined;
  if (item === undefined || b.failed("type") || b.failed("bounds")) return;
  const isLittleEndian = b.add(Op.Truthy, [order]);
  if (isLittleEndian.op !== Op.Constant) return;
  const bytes = 1 << STORAGE[item.storage].shift;
  b.check(b.hasInstanceType(view, Type.JSDataView), "type");
  const index = b.int32(offset);
  const places = b.add(Op.Max, [b.add(Op.Subtract, [typedLength(b, view), b.number(bytes - 1)]), b.number(0)]);
  b.guard(Op.CheckBounds, [index, places], "bounds");
  const [data, , start] = placeInView(b, view, index);
  const address = b.add(Op.Add, [start, index]);
  return [{ ...item, isBigEndian: bytes > 1 && isLittleEndian !== b.boolean(true) }, [data, b.number(0), address]];
}

export const DATA_VIEWS: Partial<Record<string, (b: Builder, values: readonly Node[]) => Node | undefined>> = {
  loadFromView(b, [view, offset, order, type]) {
    const found = locate(b, view, offset, order, type);
    // It must not pass the check, which names the index and not the address.
    return found && Object.assign(b.load(found[0], ...found[1]), { pinned: true });
  },
  storeInView(b, [view, offset, value, order, type]) {
    const found = locate(b, view, offset, order, type);
    return found && b.store(found[0], ...found[1], fitToTyped(b, type.value, value)) && b.boolean(true);
  },
};
