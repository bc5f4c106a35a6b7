import { At } from "@flatplane/bytecode";
import { type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { Feedback, HOLE, NULL, Protectors, STRAIGHT_LINE_COST, State, UNDEFINED } from "@flatplane/layout";
import { holds, isNullish, isReceiver, isSmi, smiValue } from "@flatplane/layout/kernel";
import { isMinusZero, isTruthy } from "@flatplane/objects/kernel";
import { throwAt, throwValue } from "../exceptions.ts";
import { advance, countOperand, integerOperand, jumpForward, type Machine, siteOperand, stop } from "../machine.ts";
import { LOOPED, NEEDS_SAFEPOINT } from "../signals.ts";

/** @inline */
export function Jump(vm: Machine): boolean {
  return jumpForward(vm);
}

/** Where a conditional jump does not. @inline */
function fallThrough(vm: Machine): boolean {
  return advance(vm, At.JumpIfTruthy.SIZE);
}

/** @inline */
export function JumpLoop(vm: Machine): boolean {
  const distance = integerOperand(vm, At.JumpLoop.target);
  const warmth = load32(vm.feedback, Feedback.warmth) + distance;
  const budget = load32(State.budget) - 1;
  store32(vm.feedback, Feedback.warmth, warmth);
  store32(State.budget, 0, budget);
  const hasCode = load32(siteOperand(vm, At.JumpLoop.slot), Feedback.TAIL) !== 0;
  if (warmth <= 0 || budget <= 0 || (hasCode && vm.room > 0)) return stop(vm, distance, LOOPED);
  return advance(vm, distance);
}

/** @inline */
export function JumpIfTruthy(vm: Machine): boolean {
  return isTruthy(vm.accumulator) ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfFalsy(vm: Machine): boolean {
  return isTruthy(vm.accumulator) ? fallThrough(vm) : Jump(vm);
}

/** @inline */
export function JumpIfUndefined(vm: Machine): boolean {
  return vm.accumulator === UNDEFINED ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNotUndefined(vm: Machine): boolean {
  return vm.accumulator !== UNDEFINED ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNull(vm: Machine): boolean {
  return vm.accumulator === NULL ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNotNull(vm: Machine): boolean {
  return vm.accumulator !== NULL ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNullish(vm: Machine): boolean {
  return isNullish(vm.accumulator) ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNotNullish(vm: Machine): boolean {
  return isNullish(vm.accumulator) ? fallThrough(vm) : Jump(vm);
}

/** @inline */
export function JumpIfHole(vm: Machine): boolean {
  return vm.accumulator === HOLE ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNotHole(vm: Machine): boolean {
  return vm.accumulator !== HOLE ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfObject(vm: Machine): boolean {
  return isReceiver(vm.accumulator) ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function JumpIfNothingToClose(vm: Machine): boolean {
  return isSmi(vm.accumulator) && holds(Protectors.arrayIterator) ? Jump(vm) : fallThrough(vm);
}

/** @inline */
export function Switch(vm: Machine): boolean {
  const count = countOperand(vm, At.Switch.count);
  let index: i32 = count;
  if (isSmi(vm.accumulator)) index = smiValue(vm.accumulator) - integerOperand(vm, At.Switch.first);
  else if (isMinusZero(vm.accumulator)) index = -integerOperand(vm, At.Switch.first) | 0;
  if (!lessUnsigned(index, count)) return advance(vm, At.Switch.SIZE + count * At.Jump.SIZE);
  vm.pc += At.Switch.SIZE + index * At.Jump.SIZE;
  return Jump(vm);
}

/** @inline */
export function Throw(vm: Machine): boolean {
  return stop(vm, At.Throw.SIZE, throwAt(vm.accumulator, vm.frame, vm.pc));
}

/** @inline */
export function Rethrow(vm: Machine): boolean {
  return stop(vm, At.Rethrow.SIZE, throwValue(vm.accumulator));
}

/** @inline */
export function Safepoint(vm: Machine): boolean {
  const budget = load32(State.budget) - STRAIGHT_LINE_COST;
  store32(State.budget, 0, budget);
  return budget > 0 ? advance(vm, At.Safepoint.SIZE) : stop(vm, At.Safepoint.SIZE, NEEDS_SAFEPOINT);
}
