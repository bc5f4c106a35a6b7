/** https://fetch.spec.whatwg.org/#headers-class */

import { isHeaderValue, isToken } from "../http/syntax.ts";
import { tagClasses } from "../names.ts";

type Pair = [name: string, value: string];

function keyOf(name: string): string {
  if (!isToken(`${name}`)) throw new TypeError(`"${name}" is an invalid header name.`);
  return `${name}`.toLowerCase();
}

function valueFor(value: string): string {
  const trimmed = `${value}`.trim();
  if (!isHeaderValue(trimmed)) throw new TypeError(`"${value}" is an invalid header value.`);
  return trimmed;
}

export class Headers {
  readonly #values = new Map<string, string[]>();

  constructor(given: Iterable<string[]> | Record<string, string> = []) {
    for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given)) this.#append(name, value);
  }

  append(name: string, value: string): void {
    this.#append(name, value);
  }

  #append(name: string, value: string): void {
    const key = keyOf(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), valueFor(value)]);
  }

  set(name: string, value: string): void {
    this.#values.set(keyOf(name), [valueFor(value)]);
  }

  get(name: string): string | null {
    return this.#values.get(keyOf(name))?.join(", ") ?? null;
  }

  getSetCookie(): string[] {
    return [...(this.#values.get("set-cookie") ?? [])];
  }

  has(name: string): boolean {
    return this.#values.has(keyOf(name));
  }

  delete(name: string): void {
    this.#values.delete(keyOf(name));
  }

  forEach(callback: (value: string, name: string, headers: this) => void, receiver?: unknown): void {
    for (const [name, value] of this.#entries()) callback.call(receiver, value, name, this);
  }

  entries(): ArrayIterator<Pair> {
    return this.#entries();
  }

  #entries(): ArrayIterator<Pair> {
    const valuesOf = (name: string) =>
      name === "set-cookie" ? this.#values.get(name)! : [this.#values.get(name)!.join(", ")];
    const names = [...this.#values.keys()].sort();
    return names.flatMap((name) => valuesOf(name).map((value): Pair => [name, value])).values();
  }

  keys(): ArrayIterator<string> {
    return Array.from(this.#entries(), (pair) => pair[0]).values();
  }

  values(): ArrayIterator<string> {
    return Array.from(this.#entries(), (pair) => pair[1]).values();
  }

  [Symbol.iterator](): ArrayIterator<Pair> {
    return this.#entries();
  }

  [Symbol.for("nodejs.util.inspect.custom")](
    _: number,
    options: object,
    inspect: (value: unknown, options: object) => string,
  ) {
    return `Headers ${inspect(Object.fromEntries(this.#entries()), options)}`;
  }
}

tagClasses({ Headers });
