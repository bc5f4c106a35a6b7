import {
  AnyString,
  FIRST_RECEIVER_TYPE,
  JSArray,
  JSArrayBuffer,
  JSView,
  LAST_STRING_TYPE,
  TRUE,
  Type,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import type { Boundary } from "./boundary.ts";
import { copyOut } from "./copy-out.ts";

/** Longer strings go the full way, which counts them against the memory limit. */
const SHORT_STRING_LENGTH = 16_384;

function borrow({ view, values }: Engine, array: Value): Uint8Array {
  const buffer = view.load(array, JSView.buffer);
  const available = view.load(buffer, JSArrayBuffer.byteLength) >> 1;
  const end = view.load(array, JSView.tracksLength) === TRUE ? available : view.load(array, JSView.byteEnd) >> 1;
  if (available <= 0 || end > available) return new Uint8Array(0);
  return values
    .readBytes(view.load(buffer, JSArrayBuffer.data))
    .subarray(view.load(array, JSView.byteOffset) >> 1, end);
}

/** Takes the arguments one by one, and the views last, since copying the others may move objects. */
function copyAndBorrow(boundary: Boundary, array: Value): unknown[] {
  const { engine } = boundary;
  const { handles, view } = engine;
  const held = engine.values.readArray(array).map((value) => handles.add(value));
  const isBytes = (handle: number): boolean => view.typeOf(handles.get(handle)) === Type.Uint8Array;
  const copies = held.map((handle) => (isBytes(handle) ? undefined : copyOut(boundary, handles.get(handle))));
  return held.map((handle, index) => (isBytes(handle) ? borrow(engine, handles.get(handle)) : copies[index]));
}

/** What a host function gets for a guest's array of arguments. Objects may move. */
export function copyArguments(boundary: Boundary, array: Value, borrows: boolean): unknown[] {
  const { view, kernel, values } = boundary.engine;
  const elements = view.load(array, JSArray.elements);
  const count = view.load(array, JSArray.length) >> 1;
  const copies: unknown[] = [];
  let room = SHORT_STRING_LENGTH;
  for (let index = 0; index < count; index++) {
    const value = kernel.loadFastElement(elements, index);
    const type = view.typeOf(value);
    if (type >= 0 && type <= LAST_STRING_TYPE) room -= view.load32(value, AnyString.length);
    if (room < 0 || type >= FIRST_RECEIVER_TYPE || type === Type.Symbol || type === Type.BigInt) {
      return borrows ? copyAndBorrow(boundary, array) : (copyOut(boundary, array) as unknown[]);
    }
    copies.push(values.read(value));
  }
  return copies;
}
