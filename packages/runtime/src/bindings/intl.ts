import { codedError } from "../binding.ts";

/** The classes of `Intl` that a guest gets, each with its methods. All take and give plain data. */
export const INTL_METHODS = {
  Collator: ["compare"],
  DateTimeFormat: ["format", "formatToParts", "formatRange", "formatRangeToParts"],
  DisplayNames: ["of"],
  ListFormat: ["format", "formatToParts"],
  NumberFormat: ["format", "formatToParts", "formatRange", "formatRangeToParts"],
  PluralRules: ["select", "selectRange"],
  RelativeTimeFormat: ["format", "formatToParts"],
  Segmenter: ["segment"],
};

/** Those of the second line are getters in Node 20, and methods such as `getWeekInfo` in later hosts. */
const LOCALE_FIELDS = `baseName calendar caseFirst collation hourCycle language numberingSystem numeric region script
  calendars collations hourCycles numberingSystems textInfo timeZones weekInfo`.split(/\s+/);

type Formatter = Record<string, (...values: unknown[]) => unknown>;

/** The host cannot be interrupted in these, so each call is kept to some milliseconds. */
const LONGEST_SETTINGS = 1024;
const LONGEST_ARGUMENTS = 16_384;
const LARGEST_BIGINT = 1n << 4096n;
const MOST_FORMATTERS = 32;

const tooLong = (what: string): Error => codedError("ERR_OUT_OF_RANGE", `${what} too long for Intl`, RangeError);

function sizeOf(value: unknown): number {
  if (typeof value === "bigint") return value > LARGEST_BIGINT || -value > LARGEST_BIGINT ? Infinity : 1;
  if (Array.isArray(value))
    return value.reduce((sum, item) => sum + (typeof item === "string" ? item.length + 1 : Infinity), 0);
  return typeof value === "string" ? value.length : typeof value === "object" && value !== null ? Infinity : 1;
}

/** `settings` is JSON of a class's name, the locales and the options. */
function readSettings(settings: string): [name: keyof typeof INTL_METHODS, locales: string[], options: object] {
  if (settings.length > LONGEST_SETTINGS) throw tooLong("The locales and options are");
  const [name, locales, options] = JSON.parse(settings);
  if (!Object.hasOwn(INTL_METHODS, name) && name !== "Locale") throw new TypeError(`There is no Intl.${name}`);
  return [name, locales, options];
}

function describeLocale(settings: string) {
  const [, [tag], options] = readSettings(settings);
  const locale = new Intl.Locale(tag, options);
  const read = (name: string): unknown =>
    Reflect.get(locale, name) ?? Reflect.get(locale, `get${name[0].toUpperCase()}${name.slice(1)}`)?.call(locale);
  return {
    tag: `${locale}`,
    maximal: `${locale.maximize()}`,
    minimal: `${locale.minimize()}`,
    fields: Object.fromEntries(LOCALE_FIELDS.map((name) => [name, read(name)])),
  };
}

export function intlBinding() {
  const formatters = new Map<string, Formatter>();

  function formatterFor(settings: string): [Formatter, methods: string[]] {
    const [name, locales, options] = readSettings(settings);
    if (!formatters.has(settings)) {
      if (formatters.size === MOST_FORMATTERS) formatters.clear();
      formatters.set(settings, Reflect.construct(Intl[name], [locales, options]));
    }
    return [formatters.get(settings)!, INTL_METHODS[name]];
  }

  return {
    methods: () => INTL_METHODS,
    localeFields: () => LOCALE_FIELDS,
    describeLocale,
    supportedLocales(settings: string): string[] {
      const [name, locales, options] = readSettings(settings);
      return (Intl[name] as typeof Intl.Collator).supportedLocalesOf(locales, options);
    },
    supportedValues: (key: string): string[] => Intl.supportedValuesOf(`${key}` as "unit"),
    resolvedOptions: (settings: string): unknown => formatterFor(settings)[0].resolvedOptions(),
    canonicalLocales(locales: string[]): string[] {
      if (sizeOf(locales) > LONGEST_SETTINGS) throw tooLong("The locales are");
      return Intl.getCanonicalLocales(locales);
    },
    call(settings: string, method: string, first: unknown, second: unknown): unknown {
      const [formatter, methods] = formatterFor(settings);
      if (!methods.includes(method)) throw new TypeError(`There is no method ${method}`);
      if (sizeOf(first) + sizeOf(second) > LONGEST_ARGUMENTS) throw tooLong("The arguments are");
      const result = formatter[method](first, second);
      if (method !== "segment") return result;
      return Array.from(result as Iterable<Intl.SegmentData>, ({ segment, isWordLike }) =>
        isWordLike ? -segment.length : segment.length,
      );
    },
  };
}
