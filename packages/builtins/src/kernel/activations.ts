import { allocate } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import { Cell, JSGenerator, Roots, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { initialize, isSentinel, load, loadAt, smi, smiValue } from "@flatplane/layout/kernel";
import { allocateFilled, createObject, createShape } from "@flatplane/objects/kernel";

/** The object that keeps a suspended frame of `size` registers. May be RETRY. */
export function createActivation(prototype: Value, type: i32, callee: Value, size: i32): Value {
  const registers = allocateFilled(Shapes.FixedArray, size, UNDEFINED);
  if (isSentinel(registers)) return registers;
  const activation = createObject(createShape(prototype, type));
  initialize(activation, JSGenerator.function, callee);
  initialize(activation, JSGenerator.registers, registers);
  initialize(activation, JSGenerator.resumePoint, smi(0));
  return activation;
}

/** The cell that every realm shares. A new one starts at `first`. */
export function runningMarkCell(first: Value): Value {
  if (loadAt(Roots.runningMark) === UNDEFINED) store32(Roots.runningMark, 0, createBindingCell(first));
  return loadAt(Roots.runningMark);
}

/** After a termination: what was running then can be told from what runs later. */
export function abandonRunningWork(): void {
  const cell = loadAt(Roots.runningMark);
  if (cell !== UNDEFINED) initialize(cell, Cell.value, smi(smiValue(load(cell, Cell.value)) - 1));
}

/** What a module's binding is kept in, for others to share. */
export function createBindingCell(value: Value): Value {
  const cell = allocate(Shapes.Cell, Cell.SIZE);
  initialize(cell, Cell.value, value);
  return cell;
}
