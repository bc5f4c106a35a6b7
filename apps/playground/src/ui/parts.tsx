/** Small pieces that several views use. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LOG_LIMITS, type Logs, type Recording } from "../engine/recording.ts";

export interface ViewProps {
  readonly recording: Recording;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
}

export function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

export function Badge({ tone, children }: { tone: string; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Empty({ recording, children }: ViewProps & { children: ComponentChildren }) {
  return <p class="empty">{recording.status === "running" ? "Running…" : children}</p>;
}

export function Cut({ recording, log }: ViewProps & { log: keyof Logs }) {
  if (recording[log].length < LOG_LIMITS[log]) return null;
  return <p class="note">Only the first {LOG_LIMITS[log].toLocaleString("en")} were recorded.</p>;
}

const WORDS = /("(?:[^"\\]|\\.)*"|;.*|[\w$.<>@-]+)/;

function classOfWord(word: string): string {
  if (word[0] === '"') return "tok-string";
  if (word[0] === ";") return "tok-comment";
  if (/^-?\d|^(true|false|null|undefined)$/.test(word)) return "tok-number";
  if (/^([vifar]\d+|\$.+|<.+>)$/.test(word)) return "register";
  if (/^(b\d+|@\d+|exit\d+)$/.test(word)) return "target";
  return /^[A-Z]|^[a-z0-9]+\.\w/.test(word) ? "operation" : "plain";
}

/** A line of bytecode, HIR, LIR or wasm, in colour. `marked` is a word to pick out. */
export function Code({ text, marked }: { text: string; marked?: string | undefined }) {
  const pieces = text.split(WORDS).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} class={`${classOfWord(piece)}${piece === marked ? " marked" : ""}`}>
        {piece}
      </span>
    ),
  );
  return <code class="code">{pieces}</code>;
}

/** The width of an element, for a chart that is drawn in pixels. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(ref.current!);
    return () => observer.disconnect();
  }, []);
  return { ref, width };
}

/** About `count` round numbers, from zero up to `most`. */
export function ticksUpTo(most: number, count: number): number[] {
  const rough = most / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough)!;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => Number((index * step).toPrecision(6)));
}

/** Where a chart's time ends. A program that is still running ends at its last event. */
export function endTimeOf({ elapsedMs = 0, changes, collections }: Recording): number {
  return Math.max(elapsedMs, changes.at(-1)?.time ?? 0, collections.at(-1)?.time ?? 0, 1);
}
