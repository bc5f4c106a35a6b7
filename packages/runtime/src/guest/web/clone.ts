/** https://html.spec.whatwg.org/multipage/structured-data.html. It keeps its own work list, so any depth will do. */

import { engine, loaded } from "../host.ts";
import { DOMException } from "./exception.ts";

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

function isBlob(value: object): value is Blob {
  const blobs = loaded<typeof import("./blob.ts")>("web/blob");
  return blobs !== undefined && value instanceof blobs.Blob;
}

function refuse(value: unknown): never {
  const what = typeof value === "object" ? `#<${value?.constructor?.name ?? "Object"}>` : String(value);
  throw new DOMException(`${what} could not be cloned.`, "DataCloneError");
}

function define(target: object, key: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

class Cloner {
  private readonly copies = new Map<object, object>();
  private readonly unfilled: object[] = [];

  clone(value: unknown): unknown {
    const root = this.copyOf(value);
    for (let source = this.unfilled.pop(); source; source = this.unfilled.pop())
      this.fill(source, this.copies.get(source)!);
    return root;
  }

  private copyOf(value: unknown): unknown {
    if (typeof value === "function" || typeof value === "symbol") refuse(value);
    if (typeof value !== "object" || value === null) return value;
    let copy = this.copies.get(value);
    if (!copy) {
      const type = engine.typeName(value);
      copy = this.createEmpty(value, type);
      if (copy) this.unfilled.push(value);
      else copy = this.createWhole(value, type);
      this.copies.set(value, copy);
    }
    return copy;
  }

  private createEmpty(source: object, type: string): object | undefined {
    if (type === "JSObject") return isBlob(source) ? undefined : {};
    if (type === "JSArray") return new Array((source as unknown[]).length);
    if (type === "JSMap") return new Map();
    if (type === "JSSet") return new Set();
    if (type !== "JSError") return undefined;
    return new (ERRORS.find((Kind) => Kind.name === (source as Error).name) ?? Error)();
  }

  private createWhole(source: object, type: string): object {
    if (isBlob(source)) return source.slice(0, source.size, source.type);
    if (type === "JSDate") return new Date(source as Date);
    if (type === "JSRegExp") return new RegExp(source as RegExp);
    if (type === "JSWrapper" || type === "JSStringWrapper") return Object(this.copyOf(source.valueOf()));
    if (type === "JSSharedArrayBuffer") return source;
    if (type === "JSArrayBuffer") {
      const buffer = source as ArrayBuffer;
      if (buffer.detached) refuse(source);
      const copy = new ArrayBuffer(
        buffer.byteLength,
        buffer.resizable ? { maxByteLength: buffer.maxByteLength } : undefined,
      );
      new Uint8Array(copy).set(new Uint8Array(buffer));
      return copy;
    }
    if (!ArrayBuffer.isView(source)) refuse(source);
    const buffer = this.copyOf(source.buffer) as ArrayBuffer;
    if (type === "JSDataView") return new DataView(buffer, source.byteOffset, source.byteLength);
    return new (Reflect.get(globalThis, type))(buffer, source.byteOffset, (source as Uint8Array).length);
  }

  private fill(source: object, copy: object): void {
    if (copy instanceof Map) {
      for (const [key, value] of [...(source as Map<unknown, unknown>)]) copy.set(this.copyOf(key), this.copyOf(value));
    } else if (copy instanceof Set) {
      for (const value of [...(source as Set<unknown>)]) copy.add(this.copyOf(value));
    } else if (copy instanceof Error) {
      for (const key of ["stack", "message", "cause"]) {
        if (key === "stack" || Object.hasOwn(source, key))
          define(copy, key, this.copyOf(Reflect.get(source, key)), false);
      }
    } else {
      for (const key of Object.keys(source)) {
        const value = this.copyOf((source as Record<string, unknown>)[key]);
        if (key === "__proto__") define(copy, key, value, true);
        else (copy as Record<string, unknown>)[key] = value;
      }
    }
  }
}

export function structuredClone(value: unknown, options?: { transfer?: ArrayBuffer[] }): unknown {
  const transferred = options?.transfer ?? [];
  for (const buffer of transferred) if (engine.typeName(buffer) !== "JSArrayBuffer" || buffer.detached) refuse(buffer);
  const copy = new Cloner().clone(value);
  for (const buffer of transferred) buffer.transfer(0);
  return copy;
}
