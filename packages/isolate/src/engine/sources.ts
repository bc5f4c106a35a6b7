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

const MAX_CACHED_CHARACTERS = 32_000_000;
/** What even an empty script counts as. */
const ENTRY_CHARACTERS = 16_000;

export class Sources {
  private readonly view: MemoryView;
  private readonly values: Values;
  private readonly recoverPositions: (info: Value) => Uint8Array;
  private readonly cache = new Map<number, Source>();
  private cachedCharacters = 0;

  constructor(view: MemoryView, values: Values, recoverPositions: (info: Value) => Uint8Array) {
    this.recoverPositions = recoverPositions;
    this.view = view;
    this.values = values;
  }

  of(script: Value): Source {
    const known = this.cache.get(this.view.load32(script, Script.id));
    return known ?? this.add(script, this.values.readString(this.view.load(script, Script.source)));
  }

  add(script: Value, text: string, summaries: SummaryCache = new Map()): Source {
    this.cachedCharacters += text.length + ENTRY_CHARACTERS;
    if (this.cachedCharacters > MAX_CACHED_CHARACTERS) this.dropOldest();
    const source = { text, summaries };
    this.cache.set(this.view.load32(script, Script.id), source);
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
    const name = this.values.readString(this.view.load(script, Script.name));
    return { script: name, source: source.text, position, ...source.lines.locate(position) };
  }

  /** Many at once, since a Map is slow to find its first entry after deletions. */
  private dropOldest(): void {
    for (const [id, oldest] of this.cache) {
      if (this.cachedCharacters <= MAX_CACHED_CHARACTERS * 0.75) break;
      this.cache.delete(id);
      this.cachedCharacters -= oldest.text.length + ENTRY_CHARACTERS;
    }
  }
}
