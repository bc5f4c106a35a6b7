/** https://tc39.es/ecma262/#sec-function-objects */

import { FunctionFlag } from "@flatplane/bytecode";
import { functionApplyEntry, functionCallEntry } from "@flatplane/interpreter/kernel";
import { Attribute, Executable, FunctionInfo, JSFunction, Symbols, Type } from "@flatplane/layout";
import { FunctionPrototype } from "../intrinsics.ts";
import { CallWithArray, callee, fastEntry, getField, hasType, kernel, setField } from "../macros.ts";
import {
  defineConstant,
  defineConstructor,
  defineGlobal,
  defineMethods,
  defineReadOnly,
  nameFunction,
} from "../operations/define.ts";
import { describe, peekText, typeError } from "../operations/errors.ts";
import { CreateListFromArrayLike, OrdinaryHasInstance, requireCallable } from "../operations/functions.ts";
import { PreventExtensions } from "../operations/internal-methods.ts";
import { CreateDynamicFunction } from "../runtime/eval.ts";
import { bind } from "./bind.ts";

export function FunctionConstructor(...texts: unknown[]): unknown {
  return CreateDynamicFunction(new.target ?? callee(), "function", texts);
}

function apply(this: unknown, receiver: unknown, values: unknown): unknown {
  fastEntry(functionApplyEntry);
  if (typeof this !== "function") {
    throw typeError(`Function.prototype.apply was called on ${describe(this)}, which is not a function`);
  }
  return CallWithArray(this, receiver, values === undefined || values === null ? [] : CreateListFromArrayLike(values));
}

function call(this: unknown, receiver: unknown, ...values: unknown[]): unknown {
  fastEntry(functionCallEntry);
  requireCallable(this);
  return CallWithArray(this, receiver, values);
}

/** As in V8, these two are no frames of a stack trace. */
export function isCallForwarder(target: unknown): boolean {
  return target === call || target === apply;
}

function functionToString(this: unknown): string {
  if (typeof this !== "function") throw typeError("Function.prototype.toString requires that 'this' be a Function");
  return functionText(this);
}

export function functionText(target: object): string {
  if (!kernel.hasFunctionFlag(target, FunctionFlag.Native)) return kernel.sourceTextOf(target);
  // The closures of one literal cannot all have its name, and a guest may have changed their own.
  const info = getField(getField(target, JSFunction.executable), Executable.info);
  const isNamed = hasType(target, Type.JSFunction) && kernel.hasFunctionFlag(target, FunctionFlag.Exposed);
  return `function ${isNamed ? nativeName(target, getField(info, FunctionInfo.name)) : ""}() { [native code] }`;
}

function nativeName(target: object, literalName: string): string {
  const name = peekText(target, "name");
  return kernel.isAsciiWord(name) ? name : literalName;
}

function hasInstance(this: unknown, value: unknown): boolean {
  return OrdinaryHasInstance(this, value);
}

function isSloppyFunction(value: unknown): boolean {
  if (!hasType(value, Type.JSFunction) || !kernel.isConstructor(value)) return false;
  return !kernel.hasFunctionFlag(value, FunctionFlag.Strict | FunctionFlag.Native);
}

/**
 * Old programs read `caller` and `arguments` of sloppy functions, which in other engines have their own. Here they
 * inherit this getter, so it lets them pass. https://tc39.es/ecma262/#sec-%throwtypeerror%
 */
export function ThrowTypeErrorIntrinsic(this: unknown): undefined {
  if (isSloppyFunction(this)) return undefined;
  throw typeError(
    "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them",
  );
}

/** The code of Function.prototype, which is itself a function. */
function doNothing(): void {}

setField(FunctionPrototype, JSFunction.executable, getField(doNothing, JSFunction.executable));
defineReadOnly(FunctionPrototype, "length", 0);
defineReadOnly(FunctionPrototype, "name", "");

nameFunction(ThrowTypeErrorIntrinsic, "");
defineConstant(ThrowTypeErrorIntrinsic, "length", 0);
defineConstant(ThrowTypeErrorIntrinsic, "name", "");
PreventExtensions(ThrowTypeErrorIntrinsic);

defineReadOnly(FunctionConstructor, "length", 1);
kernel.defineOwnAccessor(
  FunctionPrototype,
  "arguments",
  ThrowTypeErrorIntrinsic,
  ThrowTypeErrorIntrinsic,
  Attribute.Configurable,
);
kernel.defineOwnAccessor(
  FunctionPrototype,
  "caller",
  ThrowTypeErrorIntrinsic,
  ThrowTypeErrorIntrinsic,
  Attribute.Configurable,
);
defineConstructor(FunctionConstructor, "Function", FunctionPrototype);
defineMethods(FunctionPrototype, { apply, bind, call, toString: functionToString });
nameFunction(hasInstance, "[Symbol.hasInstance]");
defineConstant(FunctionPrototype, Symbols.hasInstance, hasInstance);
defineGlobal("Function", FunctionConstructor);
