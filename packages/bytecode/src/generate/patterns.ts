/** Destructuring. `initializes` tells a lexical declaration or a parameter from an assignment or a `var`. */

import type { ArrayPattern, AssignmentTarget, Identifier, ObjectPattern, Pattern, Range } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { looksLikeIndex, nameOf } from "../syntax.ts";
import { chunkLength, loadConstantArray } from "./arrays.ts";
import { constantOf } from "./constants.ts";
import { guard } from "./control.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { emitNamed } from "./expressions.ts";
import { closeIterator, closeOnExits, type Iteration, openIterator } from "./iterators.ts";
import { propertyKey } from "./objects.ts";
import { Reference } from "./references.ts";
import { initializeBinding, resolve, writableRegisterOf } from "./variables.ts";

/** The name that an anonymous function gets from a target. One in parentheses gives none. */
export function inferredName(target: AssignmentTarget, assignment: Range): string {
  return target.type === "Identifier" && target.start === assignment.start ? target.name : "";
}

/** Evaluates a target, then has `loadValue` fill the accumulator, applies any default, and stores the result. */
export function emitElement(out: Emitter, node: AssignmentTarget, initializes: boolean, loadValue: () => void): void {
  const { top } = out;
  const target = node.type === "AssignmentPattern" ? node.left : node;
  const isPattern = target.type === "ObjectPattern" || target.type === "ArrayPattern";
  const reference = isPattern || initializes ? null : new Reference(out, target, node.end, false);
  loadValue();
  if (node.type === "AssignmentPattern" && constantOf(out, node.right) !== undefined) {
    const present = new Label();
    out.jump(Op.JumpIfNotUndefined, present);
    emitNamed(out, node.right, inferredName(target, node));
    out.bind(present);
  }
  if (isPattern) emitDestructuring(out, target, out.save(), initializes, null);
  else if (reference) reference.store(false);
  else initializeBinding(out, (target as Identifier).name);
  out.top = top;
}

/** `source` is the expression that gave the value, if one did. */
export function emitDestructuring(
  out: Emitter,
  node: ObjectPattern | ArrayPattern,
  value: number,
  initializes: boolean,
  source: Range | null,
): void {
  const { top } = out;
  if (node.type === "ObjectPattern") emitObjectPattern(out, node, value, initializes, source);
  else {
    out.load(value);
    const iteration = openIterator(out, node.start, source);
    if (node.elements.every((element) => element && isPlainTarget(out, element, initializes))) {
      emitPlainElements(out, node.elements as Identifier[], iteration, initializes);
    } else emitElements(out, node.elements, iteration, initializes);
  }
  out.top = top;
}

function emitObjectPattern(
  out: Emitter,
  node: ObjectPattern,
  value: number,
  initializes: boolean,
  source: Range | null,
): void {
  const { properties } = node;
  const [first] = properties;
  const coercible = new Label();
  out.load(value);
  out.jump(Op.JumpIfNotNullish, coercible);
  const firstName = out.savePrimitive(first?.type === "Property" && !first.computed ? nameOf(first.key) : undefined);
  if (source) out.blame((first ?? node).start, source);
  else out.mark((first ?? node).start);
  out.throwFromRuntime(Runtime.ThrowNotDestructurable, value, firstName);
  out.top = firstName;
  out.bind(coercible);

  const usedKeys: number[] | null = properties.at(-1)?.type === "RestElement" ? [] : null;
  // The keys of a wide pattern move from registers to an array, a chunk at a time.
  const chunk = chunkLength(out);
  const earlierKeys = usedKeys && properties.length > chunk ? out.temporary() : NO_REGISTER;
  if (earlierKeys !== NO_REGISTER) {
    loadConstantArray(out, []);
    out.store(earlierKeys);
  }
  function gatherKeys(keys: number[]): void {
    out.emitWithList(Op.CreateArray, keys.splice(0));
    if (earlierKeys !== NO_REGISTER) out.callRuntime(Runtime.AppendChunk, earlierKeys, out.save());
  }
  for (const property of properties) {
    if (usedKeys?.length === chunk) {
      gatherKeys(usedKeys);
      out.top = earlierKeys + 1;
    }
    if (property.type === "RestElement") {
      emitElement(out, property.argument, initializes, () => {
        gatherKeys(usedKeys as number[]);
        out.callRuntime(Runtime.RestProperties, value, out.save());
      });
      continue;
    }
    const { top } = out;
    const name = property.computed ? null : nameOf(property.key);
    const isNamed = name !== null && !looksLikeIndex(name);
    let key = NO_REGISTER;
    if (name === null) key = propertyKey(out, property.key);
    else if (!isNamed || usedKeys) key = out.savePrimitive(name);
    emitElement(out, property.value, initializes, () => {
      if (!isNamed) out.load(key);
      out.mark(property.start);
      if (isNamed) out.emit(Op.GetNamed, value, out.constant(name));
      else out.emit(Op.GetKeyed, value);
    });
    if (usedKeys) usedKeys.push(key);
    else out.top = top;
  }
}

/** Whether storing to a target can neither throw nor run other code. */
function isPlainTarget(out: Emitter, node: Pattern, initializes: boolean): boolean {
  return (
    node.type === "Identifier" && (initializes || writableRegisterOf(out, resolve(out, node.name)) !== NO_REGISTER)
  );
}

/** With nothing to go wrong between the steps, where the iterator ran out is told by where control is. */
function emitPlainElements(
  out: Emitter,
  targets: readonly Identifier[],
  iteration: Iteration,
  initializes: boolean,
): void {
  const end = new Label();
  const exhausted = targets.map((target) => {
    const label = new Label();
    emitElement(out, target, initializes, () => {
      out.emit(Op.IteratorStep, iteration.iterator, iteration.next);
      out.jump(Op.JumpIfHole, label);
    });
    return label;
  });
  closeIterator(out, iteration);
  out.jump(Op.Jump, end);
  for (const [index, target] of targets.entries()) {
    out.bind(exhausted[index]);
    emitElement(out, target, initializes, () => out.emit(Op.LdaUndefined));
  }
  out.bind(end);
}

function emitElements(
  out: Emitter,
  elements: ArrayPattern["elements"],
  iteration: Iteration,
  initializes: boolean,
): void {
  const { iterator, next } = iteration;
  // It is set during each step too, since an iterator that throws is not closed.
  const done = out.savePrimitive(false);
  const setDone = (value: boolean): void => {
    out.loadPrimitive(value);
    out.store(done);
  };
  const step = (readsValue: boolean): void => {
    const exhausted = new Label();
    const end = new Label();
    out.load(done);
    out.jump(Op.JumpIfTruthy, exhausted);
    setDone(true);
    if (readsValue) out.emit(Op.IteratorStep, iterator, next);
    else skipValue(out, iteration);
    out.jump(Op.JumpIfHole, exhausted);
    const value = out.save();
    setDone(false);
    out.load(value);
    out.top = value;
    out.jump(Op.Jump, end);
    out.bind(exhausted);
    out.emit(Op.LdaUndefined);
    out.bind(end);
  };
  const collectRest = (): void => {
    const wasDone = out.temporary();
    out.move(done, wasDone);
    setDone(true);
    out.callRuntime(Runtime.CollectRemaining, iterator, next, wasDone);
  };

  const region = guard(out, () => {
    for (const element of elements) {
      if (element === null) step(false);
      else if (element.type === "RestElement") emitElement(out, element.argument, initializes, collectRest);
      else emitElement(out, element, initializes, () => step(true));
    }
  });
  const end = new Label();
  closeIterator(out, iteration, done);
  out.jump(Op.Jump, end);
  closeOnExits(out, region, iteration, done);
  out.bind(end);
}

/** An elision must not read the `value` of an iterator's result. */
function skipValue(out: Emitter, { iterator, next }: Iteration): void {
  const general = new Label();
  const end = new Label();
  out.load(iterator);
  out.jump(Op.JumpIfObject, general);
  out.emit(Op.IteratorStep, iterator, next);
  out.jump(Op.Jump, end);
  out.bind(general);
  out.callRuntime(Runtime.SkipIteratorValue, iterator, next);
  out.bind(end);
}
