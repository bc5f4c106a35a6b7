/** The objects that many modules need, made before any of them runs. Their own modules fill them in. */

import { JSWrapper, Realm, Type } from "@flatplane/layout";
import { type GuestValue, getField, kernel, setField } from "./macros.ts";

export const globalObject = getField(kernel.currentRealm(), Realm.globalObject);
export const ObjectPrototype = getField(kernel.currentRealm(), Realm.objectPrototype);
export const FunctionPrototype = getField(kernel.currentRealm(), Realm.functionPrototype);
export const ArrayPrototype = getField(kernel.currentRealm(), Realm.arrayPrototype);

/** https://tc39.es/ecma262/#sec-ordinaryobjectcreate */
export function OrdinaryObjectCreate(prototype: object | null): GuestValue {
  return kernel.createObjectOfType(prototype, Type.JSObject, 0);
}

function wrapperPrototype(type: number, value: unknown): GuestValue {
  const prototype = kernel.createObjectOfType(ObjectPrototype, type, 0);
  setField(prototype, JSWrapper.value, value);
  return prototype;
}

export const BooleanPrototype = wrapperPrototype(Type.JSWrapper, false);
export const NumberPrototype = wrapperPrototype(Type.JSWrapper, 0);
export const StringPrototype = wrapperPrototype(Type.JSStringWrapper, "");
export const SymbolPrototype = OrdinaryObjectCreate(ObjectPrototype);
export const BigIntPrototype = OrdinaryObjectCreate(ObjectPrototype);

export const ErrorPrototype = OrdinaryObjectCreate(ObjectPrototype);
export const AggregateErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const EvalErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const RangeErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const ReferenceErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const SuppressedErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const SyntaxErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const TypeErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);
export const URIErrorPrototype = OrdinaryObjectCreate(ErrorPrototype);

export const IteratorPrototype = OrdinaryObjectCreate(ObjectPrototype);
export const AsyncIteratorPrototype = OrdinaryObjectCreate(ObjectPrototype);
export const PromisePrototype = OrdinaryObjectCreate(ObjectPrototype);
export const RegExpPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** Its value is below -1, and falls at each termination. Work that is marked with an older one was abandoned. */
export const runningMark = kernel.runningMarkCell(-2);

export const GeneratorPrototype = OrdinaryObjectCreate(IteratorPrototype);
export const AsyncGeneratorPrototype = OrdinaryObjectCreate(AsyncIteratorPrototype);
export const GeneratorFunctionPrototype = OrdinaryObjectCreate(FunctionPrototype);
export const AsyncFunctionPrototype = OrdinaryObjectCreate(FunctionPrototype);
export const AsyncGeneratorFunctionPrototype = OrdinaryObjectCreate(FunctionPrototype);
