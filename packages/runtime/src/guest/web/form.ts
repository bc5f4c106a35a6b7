/** https://xhr.spec.whatwg.org/#interface-formdata */

import { Blob, File } from "./blob.ts";
import { crypto } from "./crypto.ts";

type Entry = [name: string, value: string | File];

function toEntry(name: string, value: unknown, filename?: string): Entry {
  if (!(value instanceof Blob)) return [`${name}`, `${value}`];
  if (value instanceof File && filename === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], filename ?? "blob", { type: value.type })];
}

export class FormData {
  #entries: Entry[] = [];

  get [Symbol.toStringTag](): string {
    return "FormData";
  }

  append(name: string, value: unknown, filename?: string): void {
    this.#entries.push(toEntry(name, value, filename));
  }

  set(name: string, value: unknown, filename?: string): void {
    const at = this.#entries.findIndex(([key]) => key === `${name}`);
    this.delete(name);
    this.#entries.splice(at < 0 ? Infinity : at, 0, toEntry(name, value, filename));
  }

  delete(name: string): void {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  getAll(name: string): Entry[1][] {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  get(name: string): Entry[1] | null {
    return this.getAll(name)[0] ?? null;
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  forEach(callback: (value: Entry[1], name: string, form: FormData) => void, receiver?: unknown): void {
    for (const [name, value] of this) callback.call(receiver, value, name, this);
  }

  *entries(): Generator<Entry> {
    for (const [name, value] of this.#entries) yield [name, value];
  }

  *keys(): Generator<string> {
    for (const [name] of this) yield name;
  }

  *values(): Generator<Entry[1]> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): Generator<Entry> {
    return this.entries();
  }
}

const withCrLf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** https://html.spec.whatwg.org/#multipart-form-data */
export function toMultipart(form: FormData): Blob {
  const boundary = `formdata-${crypto.randomUUID()}`;
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrLf(name))}`;
    if (typeof value === "string") return [`${head}\r\n\r\n${withCrLf(value)}\r\n`];
    const type = value.type || "application/octet-stream";
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n"];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}
