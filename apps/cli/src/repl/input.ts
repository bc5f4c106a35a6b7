import { ParseError, parse } from "@flatplane/parser";

export interface Entry {
  readonly source: string;
  readonly awaits: boolean;
}

/** Undefined if it parses. */
function errorIn(source: string, allowAwait: boolean): unknown {
  try {
    parse(source, { sourceType: "script", allowAwait });
    return undefined;
  } catch (error) {
    return error;
  }
}

function isUnfinished(source: string, error: unknown): boolean {
  if (!(error instanceof ParseError)) return false;
  const isOpenToken = /^(`|\/\*|\})/.test(source.slice(error.start)) || source.endsWith("\\");
  return (
    error.start >= source.trimEnd().length ||
    (isOpenToken && error.end >= source.length && /^(Unterminated|Invalid or)/.test(error.message))
  );
}

/** What to run for the lines typed so far, or undefined if more must follow. */
export function readEntry(text: string): Entry | undefined {
  // At a prompt, braces are more likely an object than a block.
  const asObject = /^\s*\{/.test(text) && !/;\s*$/.test(text) ? [`(${text}\n)`] : [];
  for (const source of [...asObject, text]) {
    // `await (x)` would also parse as a call.
    if (!/(^|[=;(]\s*)await\s*[([`]/.test(source) && !errorIn(source, false)) return { source, awaits: false };
    if (!errorIn(source, true)) return { source, awaits: true };
  }
  const spellings = asObject.length > 0 ? [text, `(${text}`] : [text];
  return spellings.some((source) => isUnfinished(source, errorIn(source, true)))
    ? undefined
    : { source: text, awaits: false };
}
