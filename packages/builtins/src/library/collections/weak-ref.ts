import { JSRecordHolder, Type, WeakCell } from "@flatplane/layout";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { getField, hasType, kernel, setField } from "../macros.ts";
import { defineClass, defineMethods } from "../operations/define.ts";
import { describe, incompatibleReceiver, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor, requireNew } from "../operations/functions.ts";
import { createSet } from "./set.ts";

const WeakRefPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** https://tc39.es/ecma262/#sec-addtokeptobjects */
function AddToKeptObjects(target: unknown): void {
  if (kernel.keptObjects() === undefined) kernel.setKeptObjects(createSet());
  kernel.setAdd(kernel.keptObjects(), target);
}

/** https://tc39.es/ecma262/#sec-weak-ref-target */
function WeakRefConstructor(target: unknown): unknown {
  requireNew(new.target, "WeakRef");
  if (!kernel.canBeHeldWeakly(target)) throw typeError(`Invalid WeakRef: ${describe(target)} cannot be held weakly`);
  const reference = OrdinaryCreateFromConstructor(new.target, WeakRefPrototype, Type.JSWeakRef);
  AddToKeptObjects(target);
  setField(reference, JSRecordHolder.record, kernel.createWeakCell(target, undefined, undefined));
  return reference;
}

/** https://tc39.es/ecma262/#sec-weak-ref.prototype.deref */
function deref(this: unknown): unknown {
  if (!hasType(this, Type.JSWeakRef)) throw incompatibleReceiver("WeakRef.prototype.deref", this);
  const target = getField(getField(this, JSRecordHolder.record), WeakCell.target);
  if (target !== undefined) AddToKeptObjects(target);
  return target;
}

defineClass(WeakRefConstructor, "WeakRef", WeakRefPrototype);
defineMethods(WeakRefPrototype, { deref });
