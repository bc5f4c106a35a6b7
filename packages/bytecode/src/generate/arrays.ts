import type { Expression, SpreadElement } from "@flatplane/parser";
import type { Primitive } from "../compiled.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { constantOf, NOT_CONSTANT } from "./constants.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { operand } from "./expressions.ts";

type Elements = readonly (Expression | SpreadElement | null)[];

/** How many values a literal may hold in registers at once. Deep nests of wide literals must not use them all up. */
export function chunkLength(out: Emitter): number {
  return out.top < 2048 ? 128 : 4;
}

export function loadConstantArray(out: Emitter, elements: readonly Primitive[]): void {
  if (elements.length === 0) out.emitWithList(Op.CreateArray, []);
  else out.emit(Op.CreateConstantArray, out.newConstant({ kind: "elements", elements }));
}

/** Makes an array of the elements from `start` up to a spread, or as many as fit. Returns where it stopped. */
function emitChunk(out: Emitter, elements: Elements, start: number, until: number): number {
  const constants: Primitive[] = [];
  let index = start;
  for (; index < elements.length; index++) {
    const element = elements[index];
    const value = element === null ? NOT_CONSTANT : constantOf(out, element);
    if (value === NOT_CONSTANT) break;
    constants.push(value as Primitive);
  }
  const { top } = out;
  const limit = chunkLength(out);
  if (index === elements.length || constants.length >= limit) {
    loadConstantArray(out, constants);
    return index;
  }
  const values: number[] = [];
  for (index = start; index < elements.length && values.length < limit; index++) {
    const element = elements[index];
    if (element?.type === "SpreadElement") break;
    if (element === null) out.emit(Op.LdaHole);
    values.push(element === null ? out.save() : operand(out, element, until));
  }
  out.emitWithList(Op.CreateArray, values);
  out.top = top;
  return index;
}

/** `until` is an offset in the source past the last element. */
export function emitArray(out: Emitter, elements: Elements, until: number): void {
  const { top } = out;
  let array = NO_REGISTER;
  let index = 0;
  do {
    const element = elements[index];
    if (element?.type === "SpreadElement") {
      const iterable = operand(out, element.argument, 0);
      out.blame(element.argument.start, element.argument);
      if (array === NO_REGISTER) out.callRuntime(Runtime.SpreadToArray, iterable);
      else out.callRuntime(Runtime.AppendSpread, array, iterable);
      index++;
    } else {
      index = emitChunk(out, elements, index, until);
      if (array !== NO_REGISTER) out.callRuntime(Runtime.AppendChunk, array, out.save());
    }
    // Each step leaves the array in the accumulator.
    out.top = top;
    if (index < elements.length) array = out.save();
  } while (index < elements.length);
}
