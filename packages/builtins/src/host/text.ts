/** Case mapping, normalization and collation. Long text comes a window at a time, and is cut where that is safe. */

import { LeafError } from "../leaf-error.ts";
import { type OptionList, withLocale } from "./locales.ts";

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

function findCut(window: string, canCut: (index: number) => boolean): number {
  let end = window.length - CONTEXT;
  while (end > 0 && (splitsPair(window, end) || !canCut(end))) end--;
  return end;
}

function refuseLongRuns(text: string): void {
  if (text.length > MAX_COMBINING_RUN && hasLongRun(text)) {
    throw new LeafError("RangeError", `More than ${MAX_COMBINING_RUN} combining marks in a row`);
  }
}

/** `locales` is undefined for the mapping that depends on none. */
export function changeCase(text: string, upper: boolean, locales: string[] | undefined): string {
  if (!locales) return upper ? text.toUpperCase() : text.toLowerCase();
  return withLocale(locales, [], (tags) => (upper ? text.toLocaleUpperCase(tags) : text.toLocaleLowerCase(tags)));
}

/** How much of the start of a window can change its case by itself. Zero means that no cut is safe. */
export function cutForCase(window: string, upper: boolean, locales: string[] | undefined): number {
  const isFree = (index: number): boolean => {
    const start = splitsPair(window, index) ? index - 1 : index;
    return !isCaseContext(String.fromCodePoint(window.codePointAt(start)!));
  };
  const canCut = (index: number): boolean => (upper && !locales) || (isFree(index - 1) && isFree(index));
  return findCut(window, canCut);
}

export function normalizeText(text: string, form: string): string {
  refuseLongRuns(text);
  return text.normalize(form);
}

export function cutForNormalizing(window: string, form: string): number {
  refuseLongRuns(window);
  const canCut = (index: number): boolean => {
    const before = window.slice(Math.max(index - CONTEXT, 0), index);
    const after = window.slice(index, index + CONTEXT);
    if (startsWithMark(after.normalize("NFKD"))) return false;
    return (before + after).normalize(form) === before.normalize(form) + after.normalize(form);
  };
  return findCut(window, canCut);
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
