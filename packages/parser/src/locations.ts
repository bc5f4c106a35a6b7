import { Char, isLineTerminator, lineEnd } from "./scanner/characters.ts";

/** Both count from 1, as in a stack trace. Columns count UTF-16 code units. */
export interface LineColumn {
  line: number;
  column: number;
}

const MAX_FRAME_WIDTH = 120;
const STRIDE = 256;

/** Finds the lines of offsets in one source. It reads only as far as it is asked, and its size is not set by the lines. */
export class LineIndex {
  private readonly source: string;
  /** For each multiple of STRIDE so far: its line, and where that starts. */
  private readonly lines = [1];
  private readonly starts = [0];

  constructor(source: string) {
    this.source = source;
  }

  locate(offset: number): LineColumn {
    const { source, lines, starts } = this;
    const stop = Math.min(offset, source.length);
    const mark = Math.min(Math.floor(stop / STRIDE), lines.length - 1);
    let line = lines[mark];
    let start = starts[mark];
    for (let at = mark * STRIDE; at < stop; ) {
      const code = source.charCodeAt(at++);
      if (isLineTerminator(code) && (code !== Char.Return || source.charCodeAt(at) !== Char.LineFeed)) {
        line++;
        start = at;
      }
      if (at === lines.length * STRIDE) {
        lines.push(line);
        starts.push(start);
      }
    }
    return { line, column: offset - start + 1 };
  }
}

export function lineColumn(source: string, offset: number): LineColumn {
  return new LineIndex(source).locate(offset);
}

/** The line that holds `start`, with carets under the range. A long line is cut to the part around it. */
export function codeFrame(source: string, start: number, end: number = start + 1): string {
  // Either end of the line matters only if it is near.
  let lineStart = start;
  while (lineStart > 0 && start - lineStart <= MAX_FRAME_WIDTH && !isLineTerminator(source.charCodeAt(lineStart - 1)))
    lineStart--;
  const stop = start + lineEnd(source.slice(start, start + MAX_FRAME_WIDTH + 1), 0);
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
