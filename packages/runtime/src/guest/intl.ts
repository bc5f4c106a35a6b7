/** The formatters of `Intl`, in the host's words. */

import { bind } from "./host.ts";
import type { Callback } from "./tasks.ts";

const host = bind("intl");
/** The host takes quadratic time to segment a text, so it gets a piece at a time. */
const WINDOW = 512;
const LONGEST_WINDOW = 16_384;

const listOf = (locales: unknown): string[] => (locales === undefined ? [] : [locales].flat().map(String));

function toArgument(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  return Symbol.iterator in value ? [...(value as Iterable<unknown>)] : Number(value);
}

function* segmentsOf(settings: string, input: string, isByWord: boolean) {
  for (let index = 0, window = WINDOW; index < input.length; ) {
    // A length is negative for a word.
    const lengths = host.call(settings, "segment", input.slice(index, index + window), undefined) as number[];
    // Where a segment ends can depend on the next two.
    const isCut = index + window < input.length && window < LONGEST_WINDOW;
    const settled = isCut ? lengths.slice(0, -3) : lengths;
    window = settled.length === 0 ? 2 * window : WINDOW;
    for (const length of settled) {
      const segment = input.slice(index, index + Math.abs(length));
      yield isByWord ? { segment, index, input, isWordLike: length < 0 } : { segment, index, input };
      index += segment.length;
    }
  }
}

function segment(settings: string, input: string, isByWord: boolean) {
  const all = () => segmentsOf(settings, input, isByWord);
  return {
    [Symbol.iterator]: all,
    containing(at = 0) {
      for (const found of all()) if (at >= found.index && at < found.index + found.segment.length) return found;
      return undefined;
    },
  };
}

function methodOf(name: string, settings: string, { granularity }: { granularity?: string }): Callback {
  if (name === "segment") return (text) => segment(settings, `${text}`, granularity === "word");
  if (name === "compare") return (left, right) => host.call(settings, name, `${left}`, `${right}`);
  // A date that is left out is now, by the guest's own clock.
  const absent = settings.startsWith('["Date') ? Date.now : () => undefined;
  return (first = absent(), second = undefined) => host.call(settings, name, toArgument(first), toArgument(second));
}

function classOf(name: string, methods: string[]): Callback {
  function Formatter(this: object, locales?: unknown, options?: object): object {
    const settings = JSON.stringify([name, listOf(locales), { ...options }]);
    const resolved = host.resolvedOptions(settings) as object;
    const made = new.target ? this : Object.create(Formatter.prototype);
    const define = (key: string, value: Callback) => Object.defineProperty(made, key, { value, writable: true });
    for (const method of methods) define(method, methodOf(method, settings, resolved));
    return define("resolvedOptions", () => ({ ...resolved }));
  }
  Formatter.supportedLocalesOf = (locales: unknown): string[] => host.canonicalLocales(listOf(locales));
  Object.defineProperty(Formatter.prototype, Symbol.toStringTag, { value: `Intl.${name}` });
  return Object.defineProperty(Formatter, "name", { value: name });
}

const namespace = {
  ...Object.fromEntries(Object.entries(host.methods()).map(([name, methods]) => [name, classOf(name, methods)])),
  getCanonicalLocales: (locales: unknown): string[] => host.canonicalLocales(listOf(locales)),
  [Symbol.toStringTag]: "Intl",
};

export { namespace as Intl };
