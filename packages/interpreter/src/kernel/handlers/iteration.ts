import { At } from "@flatplane/bytecode";
import { store32 } from "@flatplane/kernel-compiler/machine";
import { Frame, HOLE, JSGenerator, UNDEFINED, type Value } from "@flatplane/layout";
import { isSmi, load, smi } from "@flatplane/layout/kernel";
import { noteCallee } from "../calls/feedback.ts";
import { resumeGenerator, stepArray, stepperFor, suspendGenerator, testFastArray } from "../iteration.ts";
import {
  advance,
  complete,
  countOperand,
  indexOperand,
  integerOperand,
  type Machine,
  produce,
  readRegister,
  siteOperand,
  stackTop,
  writeRegister,
} from "../machine.ts";
import { finishCall } from "./calls.ts";

/** @inline */
export function JumpIfNotFastArray(vm: Machine): boolean {
  const fast = testFastArray(vm.accumulator, siteOperand(vm, At.JumpIfNotFastArray.slot));
  return advance(vm, fast ? At.JumpIfNotFastArray.SIZE : integerOperand(vm, At.JumpIfNotFastArray.target));
}

/** @inline */
export function IteratorStep(vm: Machine): boolean {
  const iterator = readRegister(vm, At.IteratorStep.iterator);
  const next = readRegister(vm, At.IteratorStep.next);
  if (isSmi(iterator)) {
    const value = stepArray(next, iterator, siteOperand(vm, At.IteratorStep.slot));
    if (value !== HOLE) writeRegister(vm, At.IteratorStep.iterator, (iterator + smi(1)) as Value);
    return complete(vm, At.IteratorStep.SIZE, value);
  }
  noteCallee(next, vm.feedback, indexOperand(vm, At.IteratorStep.slot));
  const top = stackTop(vm);
  store32(top, Frame.arguments, iterator);
  store32(top, Frame.arguments + 4, next);
  return finishCall(vm, At.IteratorStep.SIZE, top, stepperFor(next), UNDEFINED, 2);
}

/** @inline */
export function SuspendGenerator(vm: Machine): boolean {
  const generator = readRegister(vm, At.SuspendGenerator.generator);
  const count = countOperand(vm, At.SuspendGenerator.count);
  suspendGenerator(generator, vm.frame, count, countOperand(vm, At.SuspendGenerator.resumePoint));
  return advance(vm, At.SuspendGenerator.SIZE);
}

/** @inline */
export function ResumeGenerator(vm: Machine): boolean {
  resumeGenerator(readRegister(vm, At.ResumeGenerator.generator), vm.frame, countOperand(vm, At.ResumeGenerator.count));
  return advance(vm, At.ResumeGenerator.SIZE);
}

/** @inline */
export function LdaResumePoint(vm: Machine): boolean {
  const generator = readRegister(vm, At.LdaResumePoint.generator);
  return produce(vm, At.LdaResumePoint.SIZE, load(generator, JSGenerator.resumePoint));
}
