import { highWord, type i32, load32, loadF64, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Feedback,
  HeapNumber,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  OperandFeedback,
  Shapes,
  type Value,
} from "@flatplane/layout";
import { isNumber, isSmi, shapeOf } from "@flatplane/layout/kernel";

/** @inline */
export function addFeedback(site: i32, bits: i32): void {
  store32(site, Feedback.TAIL, load32(site, Feedback.TAIL) | bits);
}

function kindOfBox(box: Value): i32 {
  const value = loadF64(box, HeapNumber.value);
  if (Math.floor(value) !== value || value < -2147483648.0 || value > 4294967295.0) return OperandFeedback.Double;
  if (value === 0) return highWord(value) < 0 ? OperandFeedback.Double : 0;
  return value > 2147483647.0 ? OperandFeedback.Uint32 : OperandFeedback.Int32;
}

/** @inline */
function kindOfNumber(number: Value): i32 {
  return isSmi(number) ? 0 : kindOfBox(number);
}

/** The OperandFeedback of a value. @inline */
function kindOf(value: Value): i32 {
  if (isSmi(value)) return OperandFeedback.MixedSmi;
  const shape = shapeOf(value);
  if (shape > LAST_FIXED_SHAPE) return OperandFeedback.Receiver;
  if (shape <= LAST_STRING_SHAPE) {
    return shape <= Shapes.InternedUtf16 ? OperandFeedback.InternedString : OperandFeedback.String;
  }
  if (shape > Shapes.HeapNumber) return shape <= Shapes.Hole ? OperandFeedback.Oddball : OperandFeedback.Receiver;
  if (shape === Shapes.HeapNumber) return kindOfBox(value);
  return shape === Shapes.Symbol ? OperandFeedback.Symbol : OperandFeedback.BigInt;
}

/** For numbers. Once a site has met a double, there is nothing more to learn from them. @inline */
export function noteNumbers(site: i32, left: Value, right: Value, result: Value): void {
  if ((load32(site, Feedback.TAIL) & OperandFeedback.Double) !== 0) return;
  addFeedback(site, kindOfNumber(left) | kindOfNumber(right) | kindOfNumber(result));
}

/** @inline */
export function noteOperands(site: i32, left: Value, right: Value): void {
  if (isNumber(left) && isNumber(right)) noteNumbers(site, left, right, left);
  else addFeedback(site, kindOf(left) | kindOf(right));
}
