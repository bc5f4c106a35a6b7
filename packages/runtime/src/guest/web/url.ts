/** https://url.spec.whatwg.org/, with the host's parser. */

import type { UrlPart } from "../../bindings/url.ts";
import { URL_PARTS } from "../../protocol.ts";
import { codedError } from "../errors.ts";
import { bind } from "../host.ts";
import { tagClasses } from "../names.ts";
import { decode } from "../utf8.ts";

type Pair = [name: string, value: string];
type Inspect = (value: unknown, options: object) => string;

const host = bind("url");
const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const textOf = (value: unknown): string => `${value}`.toWellFormed();

function decodeField(field: string): string {
  if (!/[%+]/.test(field)) return field;
  const toBytes = (run: string) => Uint8Array.from(run.split("%").slice(1), (digits) => Number.parseInt(digits, 16));
  return field.replaceAll("+", " ").replace(/(?:%[\da-f]{2})+/gi, (run) => decode(toBytes(run)));
}

function encodeField(field: string): string {
  const escaped = (mark: string): string => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(field)
    .replace(/[!'()~]/g, escaped)
    .replaceAll("%20", "+");
}

/** Not the host's work, where each of a query's many fields would take memory that no limit counts. */
function parseQuery(query: string): Pair[] {
  const fields = textOf(query[0] === "?" ? query.slice(1) : query).split("&");
  return fields.filter(Boolean).map((field) => {
    const at = field.indexOf("=");
    return at < 0 ? [decodeField(field), ""] : [decodeField(field.slice(0, at)), decodeField(field.slice(at + 1))];
  });
}

const formatQuery = (pairs: Pair[]): string => pairs.map((pair) => pair.map(encodeField).join("=")).join("&");

function toPairs(given: unknown): Pair[] {
  if (typeof given !== "object" || given === null) return parseQuery(`${given}`);
  const pairs =
    Symbol.iterator in given ? Array.from(given as Iterable<unknown[]>, (pair) => [...pair]) : Object.entries(given);
  return pairs.map((pair) => {
    if (pair.length === 2) return [textOf(pair[0]), textOf(pair[1])];
    throw codedError(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
  });
}

let connect: (parameters: URLSearchParams, search: string, onChange: (search: string) => void) => void;

export class URLSearchParams {
  #pairs: Pair[];
  #onChange: ((search: string) => void) | undefined;

  static {
    connect = (parameters, search, onChange) => {
      parameters.#pairs = toPairs(search);
      parameters.#onChange = onChange;
    };
  }

  constructor(given?: unknown) {
    this.#pairs = given === undefined ? [] : toPairs(given);
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: string, value: string): void {
    this.#pairs.push([textOf(name), textOf(value)]);
    this.#replace(this.#pairs);
  }

  delete(name: string, value?: string): void {
    const matches = matcher(name, value);
    this.#replace(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name: string): string | null {
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name: string): string[] {
    return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  has(name: string, value?: string): boolean {
    return this.#pairs.some(matcher(name, value));
  }

  set(name: string, value: string): void {
    const matches = matcher(name);
    const first = this.#pairs.find(matches);
    if (first) first[1] = textOf(value);
    else this.#pairs.push([textOf(name), textOf(value)]);
    this.#replace(this.#pairs.filter((pair) => !first || pair === first || !matches(pair)));
  }

  sort(): void {
    this.#replace(this.#pairs.sort(([left], [right]) => (left < right ? -1 : left > right ? 1 : 0)));
  }

  forEach(callback: (value: string, name: string, parameters: this) => void, receiver?: unknown): void {
    for (const [name, value] of this.#entries()) callback.call(receiver, value, name, this);
  }

  entries(): Generator<Pair> {
    return this.#entries();
  }

  /** No method calls a public one, which a subclass may have written in terms of the first. */
  *#entries(): Generator<Pair> {
    for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]];
  }

  *keys(): Generator<string> {
    for (const pair of this.#entries()) yield pair[0];
  }

  *values(): Generator<string> {
    for (const pair of this.#entries()) yield pair[1];
  }

  [Symbol.iterator](): Generator<Pair> {
    return this.#entries();
  }

  toString(): string {
    return formatQuery(this.#pairs);
  }

  [INSPECT](_: number, options: object, inspect: Inspect): string {
    const pairs = this.#pairs.map((pair) => pair.map((text) => inspect(text, options)).join(" => "));
    return pairs.length > 0 ? `URLSearchParams { ${pairs.join(", ")} }` : "URLSearchParams {}";
  }

  #replace(pairs: Pair[]): void {
    this.#pairs = pairs;
    this.#onChange?.(formatQuery(pairs));
  }
}

function matcher(name: string, value?: string): (pair: Pair) => boolean {
  const wanted = textOf(name);
  return (pair) => pair[0] === wanted && (value === undefined || pair[1] === textOf(value));
}

const parse = (input: unknown, base: unknown) => host.parse(`${input}`, base === undefined ? undefined : `${base}`);

function invalidUrl(input: unknown): Error {
  return Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: `${input}` });
}

export class URL {
  /** In the order of `URL_PARTS`. */
  #parts: string[];
  #parameters: URLSearchParams | undefined;

  static {
    for (const [index, name] of URL_PARTS.entries()) {
      function get(this: URL): string {
        return this.#parts[index];
      }
      function set(this: URL, value: unknown): void {
        this.#update(name, `${value}`);
        if (this.#parameters && (name === "href" || name === "search")) this.#connect(this.#parameters);
      }
      Object.defineProperty(URL.prototype, name, {
        get,
        set: name === "origin" ? undefined : set,
        enumerable: true,
        configurable: true,
      });
    }
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return parse(input, base) !== undefined;
  }

  static parse(input: unknown, base?: unknown): URL | null {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  constructor(input: unknown, base?: unknown) {
    const parts = parse(input, base);
    if (!parts) throw invalidUrl(input);
    this.#parts = parts.split("\n");
  }

  get searchParams(): URLSearchParams {
    this.#parameters ??= this.#connect(new URLSearchParams());
    return this.#parameters;
  }

  toString(): string {
    return this.#parts[0];
  }

  toJSON(): string {
    return this.#parts[0];
  }

  [INSPECT](_: number, options: object, inspect: Inspect): string {
    const { hash, ...parts } = Object.fromEntries(URL_PARTS.map((name, index) => [name, this.#parts[index]]));
    return `URL ${inspect({ ...parts, searchParams: this.searchParams, hash }, options)}`;
  }

  #connect(parameters: URLSearchParams): URLSearchParams {
    connect(parameters, this.#parts[URL_PARTS.indexOf("search")], (search) => this.#update("search", search));
    return parameters;
  }

  #update(name: UrlPart, value: string): void {
    const parts = host.update(this.#parts[0], name, value);
    if (!parts) throw invalidUrl(value);
    this.#parts = parts.split("\n");
  }
}

tagClasses({ URL, URLSearchParams });
