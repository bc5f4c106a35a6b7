/** https://xhr.spec.whatwg.org/#interface-formdata */

import { tagClasses } from "../names.ts";
import { Blob, File } from "./blob.ts";

type Entry = [name: string, value: string | File];

function toEntry(name: string, value: unknown, filename?: string): Entry {
  if (!(value instanceof Blob)) return [`${name}`, `${value}`];
  if (value instanceof File && filename === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], filename ?? "blob", { type: value.type })];
}

export class FormData {
  #entries: Entry[] = [];

  append(name: string, value: unknown, filename?: string): void {
    this.#entries.push(toEntry(name, value, filename));
  }

  set(name: string, value: unknown, filename?: string): void {
    const at = this.#entries.findIndex(([key]) => key === `${name}`);
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
    this.#entries.splice(at < 0 ? Infinity : at, 0, toEntry(name, value, filename));
  }

  delete(name: string): void {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  getAll(name: string): Entry[1][] {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  get(name: string): Entry[1] | null {
    return this.#entries.find(([key]) => key === `${name}`)?.[1] ?? null;
  }

  has(name: string): boolean {
    return this.#entries.some(([key]) => key === `${name}`);
  }

  forEach(callback: (value: Entry[1], name: string, form: FormData) => void, receiver?: unknown): void {
    for (const [name, value] of this.#entries) callback.call(receiver, value, name, this);
  }

  *entries(): Generator<Entry> {
    for (const [name, value] of this.#entries) yield [name, value];
  }

  *keys(): Generator<string> {
    for (const [name] of this.#entries) yield name;
  }

  *values(): Generator<Entry[1]> {
    for (const [, value] of this.#entries) yield value;
  }

  [Symbol.iterator](): Generator<Entry> {
    return FormData.prototype.entries.call(this);
  }
}

tagClasses({ FormData });
