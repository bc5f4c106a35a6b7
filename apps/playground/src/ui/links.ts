/** Ties the views to the editor, both ways. */

import { createContext } from "preact";

/** A range of offsets, or a line that counts from one. */
export type Span = { readonly start: number; readonly end: number } | { readonly line: number };

export interface Links {
  /** Where the editor's cursor is. Undefined until the user has put it somewhere, and after an edit. */
  readonly cursor: { readonly line: number; readonly offset: number } | undefined;
  /** Marks a span in the editor. */
  point(span: Span | undefined): void;
}

export const LinksContext = createContext<Links>({ cursor: undefined, point() {} });

export const lineSpan = (line: number | undefined): Span | undefined => (line ? { line } : undefined);

export function holdsCursor(span: Span | undefined, cursor: Links["cursor"]): boolean {
  if (!span || !cursor) return false;
  return "line" in span ? span.line === cursor.line : span.start <= cursor.offset && cursor.offset < span.end;
}
