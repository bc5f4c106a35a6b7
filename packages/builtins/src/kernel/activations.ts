import { allocate } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import { Cell, FALSE, JSGenerator, Names, Roots, Shapes, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, hasType, initialize, isSentinel, load, loadAt, smi, smiValue } from "@flatplane/layout/kernel";
import { allocateFilled, createObject, createShape, getProperty } from "@flatplane/objects/kernel";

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

/** Marks a suspended generator that delegates to none as running, and gives its resume point. Otherwise undefined. */
export function beginStep(generator: Value): Value {
  if (!hasType(generator, Type.JSGenerator) || !isAtYield(generator)) return UNDEFINED;
  const point = load(generator, JSGenerator.resumePoint);
  initialize(generator, JSGenerator.resumePoint, load(loadAt(Roots.runningMark), Cell.value));
  return point;
}

/** Whether it is suspended, and not in a `yield*`. @inline */
export function isAtYield(generator: Value): boolean {
  return load(generator, JSGenerator.resumePoint) >= 0 && load(generator, JSGenerator.pending) === UNDEFINED;
}

/** The generator that this one delegates to, if that is suspended; otherwise undefined. @inline */
function suspendedDelegate(generator: Value): Value {
  const delegate = load(generator, JSGenerator.pending);
  return hasType(delegate, Type.JSGenerator) && load(delegate, JSGenerator.resumePoint) >= 0 ? delegate : UNDEFINED;
}

/** Follows the `yield*`s of a suspended generator to the innermost one, and marks all those above it as running. */
export function enterDelegates(outermost: Value): Value {
  const mark = load(loadAt(Roots.runningMark), Cell.value);
  let generator = outermost;
  while (suspendedDelegate(generator) !== UNDEFINED) {
    initialize(generator, JSGenerator.state, load(generator, JSGenerator.resumePoint));
    initialize(generator, JSGenerator.resumePoint, mark);
    generator = load(generator, JSGenerator.pending);
    charge(1);
  }
  return generator;
}

/** Suspends again the generators that delegate to `inner`: all of them, or only the nearest. Gives the nearest. */
export function leaveDelegates(outermost: Value, inner: Value, all: boolean): Value {
  for (let generator = outermost; ; generator = load(generator, JSGenerator.pending)) {
    const isNearest = load(generator, JSGenerator.pending) === inner;
    if (all || isNearest) initialize(generator, JSGenerator.resumePoint, load(generator, JSGenerator.state));
    if (isNearest) return generator;
    charge(1);
  }
}

/** Whether reading its `done` again would surely give false again. */
export function isPlainlyUnfinished(result: Value): boolean {
  return getProperty(result, Names.done, result) === FALSE;
}
