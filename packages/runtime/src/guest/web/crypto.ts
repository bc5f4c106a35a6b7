import { bind, load } from "../host.ts";
import { DOMException } from "./exception.ts";

const MOST_BYTES = 65_536;
const host = bind("core");

export function fillRandom<View extends ArrayBufferView>(view: View): View {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let at = 0; at < bytes.length; at += MOST_BYTES) host.fillRandom(bytes.subarray(at, at + MOST_BYTES));
  return view;
}

export const crypto = {
  getRandomValues<View extends ArrayBufferView>(view: View): View {
    if (!ArrayBuffer.isView(view) || !/int/i.test(Reflect.get(view, Symbol.toStringTag) as string)) {
      throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (view.byteLength > MOST_BYTES)
      throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    return fillRandom(view);
  },
  get subtle(): object {
    return load<typeof import("./subtle.ts")>("web/subtle").subtle;
  },
  randomUUID: (): string => host.randomUuid(),
};
