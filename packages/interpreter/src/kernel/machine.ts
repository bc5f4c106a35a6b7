/** The dispatch loop's state, and what every handler does with it. A handler returns whether the loop goes on. */

import { At, Op } from "@flatplane/bytecode";
import { IS_JAVASCRIPT_BUILD, type i32, load32, loadU8, loadU16, store32 } from "@flatplane/kernel-compiler/machine";
import { Feedback, Frame, type Value } from "@flatplane/layout";
import { booleanValue, isSentinel, load, loadAt, loadItem } from "@flatplane/layout/kernel";

export interface Machine {
  pc: i32;
  frame: i32;
  accumulator: Value;
  feedback: Value;
  /** A return to this frame leaves the loop. */
  boundary: i32;
  /** Bytes of native stack that compiled code may still use. */
  room: i32;
  /** Why the loop stopped: a sentinel, or the result for `boundary`. */
  signal: Value;
}

/** @inline */
export function flagOperand(vm: Machine, at: i32): i32 {
  return loadU8(vm.pc, at);
}

/** @inline */
export function countOperand(vm: Machine, at: i32): i32 {
  return loadU16(vm.pc, at);
}

/** Three bytes, read together with the byte before them. @inline */
export function indexOperand(vm: Machine, at: i32): i32 {
  return load32(vm.pc, at - 1) >>> 8;
}

/** @inline */
export function integerOperand(vm: Machine, at: i32): i32 {
  return load32(vm.pc, at);
}

/** @inline */
export function constantOperand(vm: Machine, at: i32): Value {
  return loadItem(load(vm.feedback, Feedback.constants), indexOperand(vm, at));
}

/** A site's words start Feedback.TAIL past this. @inline */
export function siteOperand(vm: Machine, at: i32): i32 {
  return vm.feedback + (indexOperand(vm, at) << 2);
}

/** @inline */
export function readRegister(vm: Machine, at: i32): Value {
  return loadAt(vm.frame + loadU16(vm.pc, at), Frame.registers);
}

/** @inline */
export function writeRegister(vm: Machine, at: i32, value: Value): void {
  store32(vm.frame + loadU16(vm.pc, at), Frame.registers, value);
}

/** Where a callee's frame would start. @inline */
export function stackTop(vm: Machine): i32 {
  return vm.frame + load32(vm.feedback, Feedback.frameBytes);
}

/** Copies the register list that ends an instruction to an address, and gives the instruction's whole size. @inline */
export function gatherRegisters(vm: Machine, size: i32, to: i32): i32 {
  const bytes = loadU8(vm.pc, size - 1) << 1;
  for (let at = 0; at < bytes; at += 2) {
    store32(to + (at << 1), 0, loadAt(vm.frame + loadU16(vm.pc + at, size), Frame.registers));
  }
  return size + bytes;
}

/** @inline */
export function advance(vm: Machine, size: i32): boolean {
  vm.pc += size;
  return true;
}

/** Most results are stored at once, and doing that here saves a dispatch. @inline */
export function produce(vm: Machine, size: i32, value: Value): boolean {
  vm.accumulator = value;
  vm.pc += size;
  if (IS_JAVASCRIPT_BUILD || loadU8(vm.pc) !== Op.Star) return true;
  writeRegister(vm, At.Star.destination, value);
  return advance(vm, At.Star.SIZE);
}

/** Most tests are followed by a branch, which this takes too. @inline */
export function produceTest(vm: Machine, size: i32, condition: boolean): boolean {
  vm.accumulator = booleanValue(condition);
  vm.pc += size;
  if (IS_JAVASCRIPT_BUILD) return true;
  if (loadU8(vm.pc) === (condition ? Op.JumpIfFalsy : Op.JumpIfTruthy)) return advance(vm, At.JumpIfFalsy.SIZE);
  return loadU8(vm.pc) === (condition ? Op.JumpIfTruthy : Op.JumpIfFalsy) ? jumpForward(vm) : true;
}

/** A return or a back edge takes warmth for all the code that it spans, so what is skipped is given back. @inline */
export function jumpForward(vm: Machine): boolean {
  const distance = integerOperand(vm, At.Jump.target);
  store32(vm.feedback, Feedback.warmth, load32(vm.feedback, Feedback.warmth) + distance);
  return advance(vm, distance);
}

/** Leaves the loop, to go on after this instruction, unless the signal is RETRY. @inline */
export function stop(vm: Machine, size: i32, signal: Value): boolean {
  store32(vm.frame, Frame.pc, vm.pc + size);
  vm.signal = signal;
  return false;
}

/** Ends an instruction with what a kernel operation returned. @inline */
export function complete(vm: Machine, size: i32, result: Value): boolean {
  if (isSentinel(result)) return stop(vm, size, result);
  vm.accumulator = result;
  return advance(vm, size);
}
