/** What generators, async functions and modules share: a frame that is kept in an object, and resumed by a call. */

import { Cell, JSGenerator } from "@flatplane/layout";
import { FunctionConstructor } from "../function/function.ts";
import { runningMark } from "../intrinsics.ts";
import { Call, type GuestValue, getField, hole, kernel, setField } from "../macros.ts";
import { defineConstant, defineReadOnly, defineToStringTag, nameFunction } from "../operations/define.ts";
import { GetPrototypeFromConstructor } from "../operations/functions.ts";

/** How a frame is resumed: undefined to go on with a value, true to throw it, and false to return it. */
export type Mode = boolean | undefined;

export const NEXT = undefined;
export const THROW = true;
export const RETURN = false;

/** A frame that is running has the running mark, a number below these, as its point until it suspends again. */
export const Point = { Start: 0, Finished: -1 } as const;

/** Gives what the function returns, or what it gives as it suspends again. */
export function resumeActivation(activation: unknown, value: unknown, mode: Mode): GuestValue {
  const point = getField(activation, JSGenerator.resumePoint);
  setField(activation, JSGenerator.resumePoint, getField(runningMark, Cell.value));
  return Call(getField(activation, JSGenerator.function), hole(), activation, point, value, mode);
}

/** Lets go of what the frame held. */
export function finishActivation(activation: unknown): void {
  setField(activation, JSGenerator.resumePoint, Point.Finished);
  setField(activation, JSGenerator.registers, undefined);
}

export function createGeneratorObject(callee: unknown, fallback: object, type: number, size: number): GuestValue {
  return kernel.createActivation(GetPrototypeFromConstructor(callee, fallback), type, callee, size);
}

/** Sets up GeneratorFunction or one of its kin. `instancePrototype` is what their functions' results inherit from. */
export function defineFunctionKind(
  maker: object,
  name: string,
  prototype: object,
  instancePrototype: object | undefined,
): void {
  nameFunction(maker, name);
  kernel.makeConstructor(maker);
  kernel.changePrototype(maker, FunctionConstructor);
  defineReadOnly(maker, "length", 1);
  defineConstant(maker, "prototype", prototype);
  if (instancePrototype !== undefined) {
    defineReadOnly(prototype, "prototype", instancePrototype);
    defineReadOnly(instancePrototype, "constructor", prototype);
  }
  defineReadOnly(prototype, "constructor", maker);
  defineToStringTag(prototype, name);
}
