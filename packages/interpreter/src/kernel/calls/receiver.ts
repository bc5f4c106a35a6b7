import { FunctionFlag } from "@flatplane/bytecode";
import { load32 } from "@flatplane/kernel-compiler/machine";
import { Executable, FunctionInfo, JSFunction, MISS, UNDEFINED, type Value } from "@flatplane/layout";
import { isConstructor, load } from "@flatplane/layout/kernel";
import { createReceiver } from "@flatplane/objects/kernel";

/** What `new` passes as `this`; MISS when the callee is no constructor, or when guest code would have to run. */
export function prepareReceiver(callee: Value, newTarget: Value): Value {
  if (!isConstructor(callee)) return MISS;
  const flags = load32(load(load(callee, JSFunction.executable), Executable.info), FunctionInfo.flags);
  if ((flags & (FunctionFlag.DerivedConstructor | FunctionFlag.Native)) !== 0) return UNDEFINED;
  return createReceiver(callee, newTarget);
}
