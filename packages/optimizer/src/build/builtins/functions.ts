/** `call` and `apply`, which become the calls that they make. */

import { NULLISH, within } from "../../hir/types.ts";
import { callValue } from "../calls.ts";
import { unpackList } from "../lists.ts";
import { guessing, type Reducer, type Reducers } from "./reducer.ts";

const forward =
  (argumentsOf: (...parameters: Parameters<Reducer>) => ReturnType<typeof unpackList>): Reducer =>
  (b, call) => {
    const values = argumentsOf(b, call);
    if (values === null) return;
    b.check(b.isCallable(call.receiver), "type");
    return callValue(b, { callee: call.receiver, newTarget: call.newTarget, receiver: call.first, values });
  };

export const FUNCTIONS: Reducers = {
  functionCallEntry: guessing(forward((_, { values }) => values.slice(1))),
  functionApplyEntry: guessing(forward((b, { second }) => (within(second.type, NULLISH) ? [] : unpackList(b, second)))),
};
