/** Case mapping, normalization and collation. Long text comes a window at a time, and is cut where that is safe. */

import { LeafError } from "../leaf-error.ts";
import { type OptionList, rememberingLast, withLocale } from "./locales.ts";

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

const SIGMA = 0x3a3;
/** By unit and case: what `hostChangeUnitCase` found, plus two; zero until it is asked. */
let changedUnits: Int32Array | undefined;

function changeUnitCase(unit: number, upper: boolean): number {
  let text = String.fromCharCode(unit);
  const isLead = unit >> 10 === 0xd800 >> 10;
  // A lead surrogate stays as it is if every character that it begins does.
  if (isLead) text = Array.from({ length: 1024 }, (_, trail) => String.fromCharCode(unit, 0xdc00 + trail)).join("");
  const changed = changeCase(text, upper, undefined);
  if (changed === text) return unit;
  return changed.length === 1 && unit !== SIGMA ? changed.charCodeAt(0) : -1;
}

export function hostChangeUnitCase(unit: number, upper: boolean): number {
  changedUnits ??= new Int32Array(1 << 17);
  const index = upper ? unit + 0x10000 : unit;
  changedUnits[index] ||= changeUnitCase(unit, upper) + 2;
  return changedUnits[index] - 2;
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

const collatorFor = rememberingLast((tags, settings) => new Intl.Collator(tags, settings));
let collator: Intl.Collator | undefined;

export function collate(left: string, right: string, locales: string[] = [], options: OptionList = []): number {
  refuseLongRuns(left);
  refuseLongRuns(right);
  collator = collatorFor(locales, options);
  return collator.compare(left, right);
}

/** Languages whose collation changes nothing among ASCII's characters, in a tag without extensions. */
const ROOT_ASCII_ORDER = /^(de|en|es|fr|id|it|ms|nl|pt|ru|sv|sw|uk)(-[A-Z]{2})?$/;
const asciiOrders = new WeakMap<Intl.Collator, boolean>();
let hasRootAsciiOrder: boolean | undefined;

/** Of the locale that `collate` last used. */
export function collatesAsciiAsRoot(): boolean {
  const used = collator!;
  if (!asciiOrders.has(used)) asciiOrders.set(used, ROOT_ASCII_ORDER.test(used.resolvedOptions().locale));
  return asciiOrders.get(used)!;
}

export function hostHasRootAsciiOrder(): boolean {
  // A first Collator takes milliseconds to make. This has the same default locale, and does not.
  hasRootAsciiOrder ??= ROOT_ASCII_ORDER.test(new Intl.PluralRules().resolvedOptions().locale);
  return hasRootAsciiOrder;
}
