import { At, Op } from "@flatplane/bytecode";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { TRUE, type Value } from "@flatplane/layout";
import { isNullish, isSentinel, isSmi } from "@flatplane/layout/kernel";
import { hasTypeName } from "@flatplane/objects/kernel";
import { flagOperand, type Machine, produceTest, readRegister, siteOperand, stop } from "../machine.ts";
import { compare, testEqual, testStrictEqual } from "../operators/comparison.ts";

/** Each outcome gets its own copy of the branch that follows, so that nothing is tested twice. @inline */
export function decide(vm: Machine, size: i32, condition: boolean): boolean {
  return condition ? produceTest(vm, size, true) : produceTest(vm, size, false);
}

/** @inline */
function holdsForSmis(operator: i32, left: Value, right: Value): boolean {
  if (operator === Op.TestLess) return left < right;
  if (operator === Op.TestLessOrEqual) return left <= right;
  if (operator === Op.TestGreater) return left > right;
  if (operator === Op.TestGreaterOrEqual) return left >= right;
  return left === right;
}

/** @inline */
function testAnything(operator: i32, left: Value, right: Value, site: i32): Value {
  if (operator === Op.TestEqual) return testEqual(left, right, site);
  if (operator === Op.TestStrictEqual) return testStrictEqual(left, right, site);
  return compare(operator, left, right, site);
}

/** @inline */
function test(vm: Machine, operator: i32): boolean {
  const left = readRegister(vm, At.TestLess.left);
  const right = vm.accumulator;
  if (isSmi((left | right) as Value)) {
    if (holdsForSmis(operator, left, right)) return produceTest(vm, At.TestLess.SIZE, true);
  } else {
    const result = testAnything(operator, left, right, siteOperand(vm, At.TestLess.slot));
    if (isSentinel(result)) return stop(vm, At.TestLess.SIZE, result);
    if (result === TRUE) return produceTest(vm, At.TestLess.SIZE, true);
  }
  return produceTest(vm, At.TestLess.SIZE, false);
}

/** @inline */
export function TestEqual(vm: Machine): boolean {
  return test(vm, Op.TestEqual);
}

/** @inline */
export function TestStrictEqual(vm: Machine): boolean {
  return test(vm, Op.TestStrictEqual);
}

/** @inline */
export function TestLess(vm: Machine): boolean {
  return test(vm, Op.TestLess);
}

/** @inline */
export function TestLessOrEqual(vm: Machine): boolean {
  return test(vm, Op.TestLessOrEqual);
}

/** @inline */
export function TestGreater(vm: Machine): boolean {
  return test(vm, Op.TestGreater);
}

/** @inline */
export function TestGreaterOrEqual(vm: Machine): boolean {
  return test(vm, Op.TestGreaterOrEqual);
}

/** @inline */
export function TestTypeOf(vm: Machine): boolean {
  return decide(vm, At.TestTypeOf.SIZE, hasTypeName(vm.accumulator, flagOperand(vm, At.TestTypeOf.type)));
}

/** @inline */
export function TestNullish(vm: Machine): boolean {
  return decide(vm, At.TestNullish.SIZE, isNullish(vm.accumulator));
}
