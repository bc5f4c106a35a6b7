import { type CodeCache, findPosition, type SourcePosition } from "@flatplane/bytecode";
import { CompiledBody, FunctionInfo, type MemoryView, Script, UNDEFINED, type Value } from "@flatplane/layout";
import { LineIndex, type SummaryCache } from "@flatplane/parser";
import type { Values } from "./values.ts";

/** The host's copy of a script. It can be dropped, and read again from the heap. */
export interface Source {
  readonly text: string;
  readonly summaries: SummaryCache;
  codeCache?: CodeCache;
  lines?: LineIndex;
}

export interface Location {
  readonly script: string;
  readonly source: string;
  readonly position: number;
  /** Both count from one. */
  readonly line: number;
  readonly column: number;
}

/** The cache may take half of the memory limit, within these bounds. */
const MIN_CACHED_BYTES = 4 * 2 ** 20;
const MAX_CACHED_BYTES = 128 * 2 ** 20;
/** Far more than an empty script takes, so that a stream of short ones does not pile up. */
const ENTRY_BYTES = 32_000;
const SUMMARY_BYTES = 200;

export class Sources {
  private readonly view: MemoryView;
  private readonly values: Values;
  private readonly recoverPositions: (info: Value) => Uint8Array;
  private readonly cache = new Map<number, Source & { readonly bytes: number }>();
  private readonly maxBytes: number;
  private cachedBytes = 0;
  private newestId = 0;
  /** The latest script whose name was asked for. */
  private named: { id: number; name: string } | undefined;

  constructor(view: MemoryView, values: Values, limitBytes: number, recoverPositions: (info: Value) => Uint8Array) {
    this.maxBytes = Math.min(Math.max(limitBytes / 2, MIN_CACHED_BYTES), MAX_CACHED_BYTES);
    this.recoverPositions = recoverPositions;
    this.view = view;
    this.values = values;
  }

  of(script: Value): Source {
    const id = this.view.load32(script, Script.id);
    const known = this.cache.get(id);
    if (!known) return this.add(script, this.values.readString(this.view.load(script, Script.source)));
    // One that is in use stays, however many short ones come and go.
    if (id !== this.newestId && this.cache.delete(id)) this.cache.set(id, known);
    this.newestId = id;
    return known;
  }

  add(script: Value, text: string, summaries: SummaryCache = new Map()): Source {
    const source = { text, summaries, bytes: ENTRY_BYTES + text.length + SUMMARY_BYTES * summaries.size };
    this.cachedBytes += source.bytes;
    if (this.cachedBytes > this.maxBytes) this.dropOldest();
    this.newestId = this.view.load32(script, Script.id);
    this.cache.set(this.newestId, source);
    return source;
  }

  positionOf(info: Value, offset: number): SourcePosition | undefined {
    const body = this.view.load(info, FunctionInfo.body);
    if (body === UNDEFINED) return findPosition(this.recoverPositions(info), offset);
    return findPosition(this.values.readBytes(this.view.load(body, CompiledBody.positions)), offset);
  }

  /** Where a bytecode offset in a FunctionInfo came from. The library has no source. */
  locate(info: Value, offset: number): Location {
    const script = this.view.load(info, FunctionInfo.script);
    if (script === UNDEFINED) return { script: "native", source: "", position: 0, line: 0, column: 0 };
    return this.locateIn(script, this.positionOf(info, offset)?.position ?? this.view.load32(info, FunctionInfo.start));
  }

  locateIn(script: Value, position: number): Location {
    const source = this.of(script);
    source.lines ??= new LineIndex(source.text);
    const { line, column } = source.lines.locate(position);
    return { script: this.nameOf(script), source: source.text, position, line, column };
  }

  nameOf(script: Value): string {
    const id = this.view.load32(script, Script.id);
    if (id !== this.named?.id) this.named = { id, name: this.values.readString(this.view.load(script, Script.name)) };
    return this.named.name;
  }

  /** Many at once, since a Map is slow to find its first entry after deletions. */
  private dropOldest(): void {
    for (const [id, oldest] of this.cache) {
      if (this.cachedBytes <= this.maxBytes * 0.75) break;
      this.cache.delete(id);
      this.cachedBytes -= oldest.bytes;
    }
  }
}
