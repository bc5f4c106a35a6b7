import type { FunctionCode, TopLevelOptions } from "@flatplane/bytecode";
import type { SummaryCache } from "@flatplane/parser";

/** All that a top level's code depends on. */
export interface Request extends TopLevelOptions {
  readonly name: string;
  readonly parametersEnd: number | undefined;
}

export interface Compilation {
  readonly code: FunctionCode;
  readonly summaries: SummaryCache;
}

const LONGEST_SOURCE = 16_000;
const MAX_CHARACTERS = 200_000;
/** What even an empty source counts as. */
const ENTRY_CHARACTERS = 500;

function isSame(one: Request, other: Request): boolean {
  return (
    one.kind === other.kind &&
    one.name === other.name &&
    one.outerScope === other.outerScope &&
    one.parametersEnd === other.parametersEnd &&
    one.parameters === other.parameters &&
    one.async === other.async
  );
}

/**
 * The code of short sources that come again and again, as rules and templates do. Each use is still installed anew, so
 * nothing that a guest can see is shared. Code is kept only from a source's second time, since most never have one.
 */
export class RecentCode {
  private readonly bySource = new Map<string, { request: Request; compilation: Compilation } | null>();
  private characters = 0;

  findOr(request: Request, compile: (request: Request) => Compilation): Compilation {
    const { source } = request;
    if (source.length + request.name.length > LONGEST_SOURCE) return compile(request);
    const known = this.bySource.get(source);
    if (known && isSame(known.request, request)) return known.compilation;
    const compilation = compile(request);
    if (known === undefined) this.note(source);
    else this.bySource.set(source, { request, compilation });
    return compilation;
  }

  clear(): void {
    this.bySource.clear();
    this.characters = 0;
  }

  private note(source: string): void {
    if (this.characters > MAX_CHARACTERS) this.clear();
    this.characters += ENTRY_CHARACTERS + source.length;
    this.bySource.set(source, null);
  }
}
