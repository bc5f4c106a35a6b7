/** Calls and `new`. */

import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Kind } from "../../hir/types.ts";
import type { Builder, Handlers } from "../builder.ts";
import { callLibrary, callValue, construct } from "../calls.ts";
import { unpackList } from "../lists.ts";

const CALL_WITH_ARRAY = kernelFunction("callWithArray", "ttt>t");
const CONSTRUCT_WITH_ARRAY = kernelFunction("constructWithArray", "ttt>t", { type: Kind.Receiver });

function callAtSite(b: Builder, receiver: Node, values: Node[]): Node | null {
  return callValue(b, { callee: b.register("callee"), newTarget: b.graph.undefined, receiver, values }, b.feedback());
}

function constructAtSite(b: Builder, values: Node[]): Node | null {
  const call = { callee: b.register("callee"), newTarget: b.accumulator, receiver: b.graph.undefined, values };
  return construct(b, call, b.feedback(), b.feedback(1));
}

const hasNotRun = (b: Builder): boolean => b.prunes(b.feedback() === 0);

export const CALLS = {
  Call: (b) => (hasNotRun(b) ? null : callAtSite(b, b.graph.undefined, b.registerList())),
  CallMethod: (b) => (hasNotRun(b) ? null : callAtSite(b, b.register("receiver"), b.registerList())),
  Construct: (b) => (hasNotRun(b) ? null : constructAtSite(b, b.registerList())),
  CallWithArray(b) {
    if (hasNotRun(b)) return null;
    const [receiver, array] = [b.register("receiver"), b.register("array")];
    const values = unpackList(b, array);
    if (values !== null) return callAtSite(b, receiver, values);
    return b.operate(CALL_WITH_ARRAY, b.register("callee"), receiver, array);
  },
  ConstructWithArray(b) {
    if (hasNotRun(b)) return null;
    const values = unpackList(b, b.register("array"));
    if (values !== null) return constructAtSite(b, values);
    return b.operate(CONSTRUCT_WITH_ARRAY, b.register("callee"), b.accumulator, b.register("array"));
  },
  CallLibrary: (b) => callLibrary(b, b.operand("index"), b.registerList()),
} satisfies Handlers;
