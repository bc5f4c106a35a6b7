/**
 * Allocation never collects and never moves anything. A full young generation asks for a safepoint and carries on.
 * Sizes are multiples of four. The caller fills in every Value before the next safepoint.
 */

import { external, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { POINTER_BIAS, State, type Value } from "@flatplane/layout";

/** The most that the forms which cannot fail may be asked for. */
export const MAX_BOUNDED_BYTES = 16 * 1024;

/** Opens a new window, and returns the address of `bytes` at its start. */
export const allocateInNewWindow = external<(bytes: i32) => i32>("allocateInNewWindow");

/** A young object, whose fields need no barrier until the next safepoint. @inline */
export function allocate(shape: Value, bytes: i32): Value {
  let address = load32(State.allocationTop);
  if (address + bytes > load32(State.allocationLimit)) address = allocateInNewWindow(bytes);
  else store32(State.allocationTop, 0, address + bytes);
  store32(address, 0, shape);
  return (address - POINTER_BIAS) as Value;
}

/** For a size that the guest picks: as `allocate`, but RETRY when the memory limit has no room for it. */
export const tryAllocate = external<(shape: Value, bytes: i32) => Value>("tryAllocate");
/** An object that never moves. It is zeroed, and old, so stores into it need the barrier. */
export const allocateFixed = external<(shape: Value, bytes: i32) => Value>("allocateFixed");
export const tryAllocateFixed = external<(shape: Value, bytes: i32) => Value>("tryAllocateFixed");
/** Gives up the end of an object. Call it before its length or shape changes. */
export const shrinkObject = external<(object: Value, oldBytes: i32, newBytes: i32) => void>("shrinkObject");
/** Drops the first items of a FixedArray or DoubleArray in constant time. Returns the new pointer, or MISS. */
export const trimStart = external<(array: Value, count: i32) => Value>("trimStart");
