import { countTrailingZeros, type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  Frame,
  OptimizedCode,
  ROOTS_END,
  ROOTS_START,
  Shapes,
  SITE_BITMAP_SHIFT,
  STATIC_STRINGS_START,
  State,
  UNDEFINED,
  Unit,
  type Value,
} from "@flatplane/layout";
import { load, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { addressOf, firstValueOffset, sizeOf } from "../extent.ts";

/** Its unit, and the slots in the bitmap of its site. @inline */
function visitOptimizedFrame(frame: i32, code: Value, visit: (start: i32, end: i32) => void): void {
  visit(frame + Frame.unit, frame + Frame.registers);
  const site = load(code, OptimizedCode.sites) + ByteArray.TAIL + load32(frame, Frame.pc);
  for (let word = 0; word < load32(site) >> SITE_BITMAP_SHIFT; word++) {
    for (let bits = load32(site + (word << 2), 4); bits !== 0; bits &= (bits - 1) | 0) {
      const slot = frame + Frame.registers + (((word << 5) + countTrailingZeros(bits)) << 2);
      visit(slot, slot + 4);
    }
  }
}

/** Visits the ranges of Values that are outside every object, and so are written without a barrier. @inline */
export function visitRoots(visit: (start: i32, end: i32) => void): void {
  visit(ROOTS_START, ROOTS_END);
  for (let frame = load32(State.frame); frame !== 0; frame = load32(frame, Frame.caller)) {
    const unit = loadAt(frame, Frame.unit);
    if (shapeOf(unit) === Shapes.OptimizedCode) visitOptimizedFrame(frame, unit, visit);
    else visit(frame + Frame.unit, frame + load32(unit, Unit.frameBytes));
    if (load32(unit, Unit.keepsArguments) !== 0) visit(frame - (load32(frame, Frame.argumentCount) << 2), frame);
  }
}

/** Visits the Values of the objects at fixed addresses. Stores into them pass the barrier. @inline */
export function visitStaticObjects(visit: (start: i32, end: i32) => void): void {
  for (let object = UNDEFINED; addressOf(object) < STATIC_STRINGS_START; ) {
    const first = firstValueOffset(shapeOf(object));
    const size = sizeOf(object, shapeOf(object));
    if (first !== 0) visit(addressOf(object) + first, addressOf(object) + size);
    object = (object + size) as Value;
  }
}
