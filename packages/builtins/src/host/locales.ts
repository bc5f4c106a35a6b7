/** The `toLocale…` methods, in the host's words. */

import { LeafError } from "../leaf-error.ts";

export type OptionList = readonly (string | number | boolean | null | undefined)[];

/** The most that the host prints in a few milliseconds. */
const MAX_LOCALE_BIGINT = 1n << 65_536n;

/** Runs `format` with the arguments that the guest gave, and passes on the host's objections to them. */
export function withLocale<Result>(
  locales: readonly string[],
  list: OptionList,
  format: (locales: readonly string[] | undefined, options: object | undefined) => Result,
): Result {
  const options: Record<string, unknown> = Object.create(null);
  for (let index = 0; index < list.length; index += 2) options[String(list[index])] = list[index + 1];
  try {
    return format(locales.length > 0 ? locales : undefined, list.length > 0 ? options : undefined);
  } catch (error) {
    throw new LeafError(error instanceof TypeError ? "TypeError" : "RangeError", (error as Error).message);
  }
}

function areSame(left: OptionList, right: OptionList): boolean {
  return left.length === right.length && left.every((item, index) => Object.is(item, right[index]));
}

/** Making one of Intl's objects takes tens of microseconds, and a loop tends to ask for the same again. */
export function rememberingLast<Made>(
  make: (locales: readonly string[] | undefined, options: object | undefined) => Made,
): (locales: readonly string[], options: OptionList) => Made {
  let last: { locales: readonly string[]; options: OptionList; made: Made } | undefined;
  return (locales, options) => {
    if (!last || !areSame(locales, last.locales) || !areSame(options, last.options)) {
      last = { locales, options, made: withLocale(locales, options, make) };
    }
    return last.made;
  };
}

const numberFormatFor = rememberingLast((tags, settings) => new Intl.NumberFormat(tags, settings));

export function formatLocaleNumber(value: number | bigint, locales: readonly string[], options: OptionList): string {
  if (typeof value === "bigint" && (value > MAX_LOCALE_BIGINT || -value > MAX_LOCALE_BIGINT)) {
    throw new LeafError("RangeError", "The BigInt is too large for toLocaleString");
  }
  return numberFormatFor(locales, options).format(value);
}

export type LocaleDateMethod = "toLocaleString" | "toLocaleDateString" | "toLocaleTimeString";

export function formatLocaleDate(
  time: number,
  method: LocaleDateMethod,
  locales: readonly string[],
  options: OptionList,
): string {
  return withLocale(locales, options, (tags, settings) => new Date(time)[method](tags, settings));
}
