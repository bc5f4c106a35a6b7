/** `using` and `await using`. */

import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { type Scope, ScopeFlag } from "../scopes/scope.ts";
import { emitFinally, emitTryCatch, guard } from "./control.ts";
import type { Emitter } from "./emitter.ts";
import { closeLoop, emitAwait, openLoop } from "./suspension.ts";

export function hasResources(scope: Scope | undefined): scope is Scope {
  return scope !== undefined && (scope.flags & ScopeFlag.Using) !== 0;
}

/** Generates the code of a scope, and then the disposal of any resources that it declares. */
export function withDisposal(out: Emitter, scope: Scope | undefined, position: number, emitBody: () => void): void {
  if (!hasResources(scope)) {
    emitBody();
    return;
  }
  const outer = out.disposables;
  out.callRuntime(Runtime.createDisposal);
  const resources = out.save();
  const recordError = (): void => out.callRuntime(Runtime.recordFailure, resources, out.save());
  out.disposables = resources;
  const region = guard(out, () => emitTryCatch(out, emitBody, recordError));
  out.disposables = outer;
  emitFinally(out, region, () => {
    const awaits = (scope.flags & ScopeFlag.AwaitUsing) !== 0;
    const header = awaits ? openLoop(out, 1) : null;
    out.mark(position);
    // It gives the hole once all are disposed of, or throws what was recorded.
    out.callRuntime(Runtime.continueDisposal, resources);
    if (header === null) return;
    const done = new Label();
    out.jump(Op.JumpIfHole, done);
    const pending = out.save();
    emitTryCatch(out, () => emitAwait(out, pending, position), recordError);
    closeLoop(out, header);
    out.bind(done);
  });
}

/** Registers the accumulator for disposal, and leaves it as it is. */
export function addResource(out: Emitter, kind: string, position: number): void {
  const value = out.save();
  const isAsync = out.savePrimitive(kind === "await using");
  out.mark(position);
  out.callRuntime(Runtime.addResource, out.disposables, value, isAsync);
  out.load(value);
  out.top = value;
}
