/** The elements of typed arrays. */

import { ByteArray, ElementFeedback, FIRST_TYPED_ARRAY_TYPE, Protectors, Type } from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { Area, type Field, field, kernelFunction, type Storage } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import { INT32, Kind, within } from "../hir/types.ts";
import type { Builder } from "./builder.ts";
import { BUFFER_DATA, BUFFER_LENGTH, VIEW_BUFFER, VIEW_END, VIEW_LENGTH, VIEW_OFFSET, VIEW_TRACKS } from "./fields.ts";
import { truncated } from "./operands.ts";

const TYPED_LENGTH = kernelFunction("typedLength", "t>i", { type: Kind.Smi });

const STEADY_DATA: Field = { ...BUFFER_DATA, area: 0 };

const item = (storage: Storage): Field => field(storage, ByteArray.TAIL, Area.BufferData, storage);

/** By instance type. The other kinds are left to the kernel. */
export const TYPED_ITEMS: ReadonlyMap<number, Field> = new Map([
  [Type.Int8Array, item("i8")],
  [Type.Uint8Array, item("u8")],
  [Type.Uint8ClampedArray, item("u8")],
  [Type.Int16Array, item("i16")],
  [Type.Uint16Array, item("u16")],
  [Type.Int32Array, item("i32")],
  [Type.Uint32Array, item("u32")],
  [Type.Float32Array, item("f32")],
  [Type.Float64Array, item("f64")],
]);

export const bitOfTyped = (type: number): number => ElementFeedback.FirstTypedArray << (type - FIRST_TYPED_ARRAY_TYPE);

/** Zero for one that is out of bounds. */
export function typedLength(b: Builder, view: Node): Node {
  if (b.broker.rely(Protectors.steadyBuffers)) return b.load(VIEW_LENGTH, view);
  if (b.failed("buffer")) return b.add(Op.Max, [b.kernel(TYPED_LENGTH, view), b.number(0)]);
  const byteLength = b.load(BUFFER_LENGTH, b.load(VIEW_BUFFER, view));
  b.check(b.add(Op.LessOrEqual, [b.load(VIEW_END, view), byteLength]), "buffer");
  b.check(b.not(b.load(VIEW_TRACKS, view)), "buffer");
  return b.load(VIEW_LENGTH, view);
}

/** The inputs of a load or a store of the element at an index. */
export function placeInView(b: Builder, view: Node, index: Node): Node[] {
  const data = b.load(b.broker.rely(Protectors.steadyBuffers) ? STEADY_DATA : BUFFER_DATA, b.load(VIEW_BUFFER, view));
  return [data, index, b.load(VIEW_OFFSET, view)];
}

/** A number as arrays of this type keep it. */
export function fitToTyped(b: Builder, type: number, value: Node): Node {
  if (type === Type.Float32Array || type === Type.Float64Array) return b.float64(value);
  if (type !== Type.Uint8ClampedArray) return truncated(b, value);
  const [low, high] = [b.number(0), b.number(255)];
  if (within(value.type, INT32)) return b.add(Op.Min, [b.add(Op.Max, [value, low]), high]);
  const clamped = b.add(Op.FloatMin, [b.add(Op.FloatMax, [b.float64(value), low]), high]);
  return b.add(Op.Truncate, [b.add(Op.FloatNearest, [clamped])]);
}
