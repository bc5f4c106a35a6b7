/** `Intl`, in the host's words. */

import { bind } from "./host.ts";
import type { Callback } from "./tasks.ts";

const host = bind("intl");
const { defineProperty } = Object;
/** The host takes quadratic time to segment a text, so it gets a piece at a time. */
const WINDOW = 512;
const LONGEST_WINDOW = 16_384;

const listOf = (locales: unknown): string[] => (locales === undefined ? [] : [locales].flat().map(String));

function settingsOf(name: string, locales: unknown, given: object | undefined): string {
  const options: Record<string, unknown> = {};
  // Inherited options count too.
  for (const key in given) options[key] = Reflect.get(given, key);
  return JSON.stringify([name, listOf(locales), options]);
}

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

interface Formatting {
  readonly resolved: object;
  readonly methods: Record<string, Callback>;
}

const formattings = new WeakMap<object, Formatting>();
/** These are getters of a function that is bound, so that it can be handed to `map` or `sort`. */
const BOUND = ["Collator.compare", "DateTimeFormat.format", "NumberFormat.format"];

function formattingOf(formatter: object): Formatting {
  const formatting = formattings.get(formatter);
  if (!formatting) throw new TypeError("The receiver is not one of Intl's formatters");
  return formatting;
}

function classOf(name: string, names: string[]): Callback {
  function Formatter(this: object, locales?: unknown, options?: object): object {
    const settings = settingsOf(name, locales, options);
    const resolved = host.resolvedOptions(settings) as object;
    const made = new.target ? this : Object.create(Formatter.prototype);
    const methods = Object.fromEntries(names.map((method) => [method, methodOf(method, settings, resolved)]));
    formattings.set(made, { resolved, methods });
    return made;
  }
  for (const method of names) {
    function get(this: object): Callback {
      return formattingOf(this).methods[method];
    }
    function value(this: object, ...values: unknown[]): unknown {
      return get.call(this)(...values);
    }
    const descriptor = BOUND.includes(`${name}.${method}`) ? { get } : { value, writable: true };
    defineProperty(Formatter.prototype, method, { ...descriptor, configurable: true });
  }
  function resolvedOptions(this: object): object {
    return { ...formattingOf(this).resolved };
  }
  defineProperty(Formatter.prototype, "resolvedOptions", {
    value: resolvedOptions,
    writable: true,
    configurable: true,
  });
  defineProperty(Formatter.prototype, Symbol.toStringTag, { value: `Intl.${name}`, configurable: true });
  Formatter.supportedLocalesOf = (locales: unknown, options?: object): string[] =>
    host.supportedLocales(settingsOf(name, locales, options));
  return defineProperty(Formatter, "name", { value: name });
}

class Locale {
  readonly #description: ReturnType<typeof host.describeLocale>;

  constructor(tag: unknown, options?: object) {
    if (typeof tag !== "string" && Object(tag) !== tag) throw new TypeError("A locale's tag must be a string");
    this.#description = host.describeLocale(settingsOf("Locale", `${tag}`, options));
  }

  static {
    for (const name of host.localeFields()) {
      function get(this: Locale): unknown {
        return this.#description.fields[name];
      }
      defineProperty(Locale.prototype, name, { get, configurable: true });
    }
    defineProperty(Locale.prototype, Symbol.toStringTag, { value: "Intl.Locale", configurable: true });
  }

  maximize(): Locale {
    return new Locale(this.#description.maximal);
  }

  minimize(): Locale {
    return new Locale(this.#description.minimal);
  }

  toString(): string {
    return this.#description.tag;
  }
}

const namespace = {
  ...Object.fromEntries(Object.entries(host.methods()).map(([name, methods]) => [name, classOf(name, methods)])),
  Locale,
  getCanonicalLocales: (locales: unknown): string[] => host.canonicalLocales(listOf(locales)),
  supportedValuesOf: (key: unknown): string[] => host.supportedValues(`${key}`),
  [Symbol.toStringTag]: "Intl",
};

export { namespace as Intl };
