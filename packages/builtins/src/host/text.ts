/** Case mapping, normalization and collation. Long text comes a window at a time, and is cut where that is safe. */

import { LeafError } from "../leaf-error.ts";
import { type OptionList, withLocale } from "./locales.ts";

/** The result for the start of a window, and how many code units that covers. Zero means that no cut was safe. */
type Converted = [text: string, consumed: number];

/** Putting a run of combining marks in order takes the host quadratic time. */
const MAX_COMBINING_RUN = 2048;
const CONTEXT = 8;
// Made on use, since a Unicode property takes the host a millisecond to look up.
const startsWithMark = (text: string): boolean => /^\p{M}/u.test(text);
const hasLongRun = (text: string): boolean =>
  new RegExp(`(?<![\\p{M}\\uff9e\\uff9f])[\\p{M}\\uff9e\\uff9f]{${MAX_COMBINING_RUN + 1}}`, "u").test(text);
/** What a letter's mapping can look across or depend on. */
const isCaseContext = (text: string): boolean => /[\p{Case_Ignorable}\p{M}\u03a3]/u.test(text);

function splitsPair(text: string, index: number): boolean {
  return text.codePointAt(index - 1)! > 0xffff;
}

function convertStart(
  window: string,
  isLast: boolean,
  canCut: (index: number) => boolean,
  convert: (text: string) => string,
): Converted {
  let end = isLast ? window.length : window.length - CONTEXT;
  if (!isLast) while (end > 0 && (splitsPair(window, end) || !canCut(end))) end--;
  return [convert(window.slice(0, end)), end];
}

function refuseLongRuns(text: string): void {
  if (text.length > MAX_COMBINING_RUN && hasLongRun(text)) {
    throw new LeafError("RangeError", `More than ${MAX_COMBINING_RUN} combining marks in a row`);
  }
}

/** `locales` is undefined for the mapping that depends on none. */
export function changeCase(window: string, isLast: boolean, upper: boolean, locales: string[] | undefined): Converted {
  const isFree = (index: number): boolean => {
    const start = splitsPair(window, index) ? index - 1 : index;
    return !isCaseContext(String.fromCodePoint(window.codePointAt(start)!));
  };
  const canCut = (index: number): boolean => (upper && !locales) || (isFree(index - 1) && isFree(index));
  return convertStart(window, isLast, canCut, (text) => {
    if (locales)
      return withLocale(locales, [], (tags) => (upper ? text.toLocaleUpperCase(tags) : text.toLocaleLowerCase(tags)));
    return upper ? text.toUpperCase() : text.toLowerCase();
  });
}

export function normalizeText(window: string, isLast: boolean, form: string): Converted {
  refuseLongRuns(window);
  const canCut = (index: number): boolean => {
    const before = window.slice(Math.max(index - CONTEXT, 0), index);
    const after = window.slice(index, index + CONTEXT);
    if (startsWithMark(after.normalize("NFKD"))) return false;
    return (before + after).normalize(form) === before.normalize(form) + after.normalize(form);
  };
  return convertStart(window, isLast, canCut, (text) => text.normalize(form));
}

let collator: { key: string; compare: Intl.Collator["compare"] } | undefined;

export function collate(left: string, right: string, locales: string[] = [], options: OptionList = []): number {
  refuseLongRuns(left);
  refuseLongRuns(right);
  const key = locales.length + options.length > 0 ? JSON.stringify([locales, options]) : "";
  if (collator?.key !== key) {
    collator = {
      key,
      compare: withLocale(locales, options, (tags, settings) => new Intl.Collator(tags, settings).compare),
    };
  }
  return collator.compare(left, right);
}

/** Languages whose collation changes nothing among ASCII's characters, in a tag without extensions. */
const ROOT_ASCII_ORDER = /^(de|en|es|fr|id|it|ms|nl|pt|ru|sv|sw|uk)(-[A-Z]{2})?$/;
let hasRootAsciiOrder: boolean | undefined;

export function hostHasRootAsciiOrder(): boolean {
  hasRootAsciiOrder ??= ROOT_ASCII_ORDER.test(new Intl.Collator().resolvedOptions().locale);
  return hasRootAsciiOrder;
}
