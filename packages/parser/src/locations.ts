import { lineEnd } from "./scanner/characters.ts";

/** Both count from 1, as in a stack trace. Columns count UTF-16 code units. */
export interface LineColumn {
  line: number;
  column: number;
}

const MAX_FRAME_WIDTH = 120;

/** The offset at which each line starts. Keep it to look up many offsets in one source. */
export function lineStarts(source: string): number[] {
  const starts = [0];
  for (let end = lineEnd(source, 0); end < source.length; end = lineEnd(source, end)) {
    end += source.startsWith("\r\n", end) ? 2 : 1;
    starts.push(end);
  }
  return starts;
}

export function lineColumn(source: string, offset: number, starts: readonly number[] = lineStarts(source)): LineColumn {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - starts[low] + 1 };
}

/** The line that holds `start`, with carets under the range. A long line is cut to the part around it. */
export function codeFrame(source: string, start: number, end: number = start + 1): string {
  const lineStart = start - (lineColumn(source, start).column - 1);
  const stop = lineEnd(source, start);
  const from = stop - lineStart > MAX_FRAME_WIDTH ? Math.max(lineStart, start - MAX_FRAME_WIDTH / 2) : lineStart;
  const to = Math.min(stop, from + MAX_FRAME_WIDTH);
  const before = (from > lineStart ? "…" : "") + printable(source.slice(from, start));
  const after = printable(source.slice(start, to)) + (to < stop ? "…" : "");
  const carets = "^".repeat(Math.max(1, Math.min(end, to) - start));
  return `${before}${after}\n${before.replace(/[^\t]/g, " ")}${carets}`;
}

/** Control characters in a guest's source must not reach a terminal. */
function printable(text: string): string {
  return text.replaceAll("\ufeff", "").replace(/[^\P{Cc}\t]/gu, "\ufffd");
}
