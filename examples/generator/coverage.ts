/** A BytecodeGenerator that wraps the stock one, and has each statement count how often it runs. */

import { generator as stock } from "@flatplane/bytecode";
import { LineIndex, parse, type Statement } from "@flatplane/parser";
import { type BytecodeGenerator, type Context, type IsolateOptions, RUNTIME_SCRIPT_PREFIX } from "flatplane";
import { insertBeforeStatements } from "./statements.ts";

/** The counts live in the guest, in a global that is not enumerable. */
const COUNTS = "$flatplaneCoverage";
// As declarations of nothing, these leave a script's completion value alone.
const SET_UP = `var {} = typeof ${COUNTS} === "object" || Object.defineProperty(globalThis, "${COUNTS}", { value: { __proto__: null } })`;
const countOf = (id: number): string => `var {} = ${COUNTS}[${id}] = (${COUNTS}[${id}] ?? 0) + 1`;

export interface ScriptCoverage {
  readonly name: string;
  readonly source: string;
  /** How often each line that starts a statement ran. Lines count from one. */
  readonly lines: ReadonlyMap<number, number>;
}

interface Script {
  readonly name: string;
  readonly isModule: boolean;
  /** A statement's counter is this plus its offset in the source. */
  readonly firstId: number;
}

/** The tree of a snippet, with every node at the place of the statement that it is for. */
function snippet(code: string, at: number): Statement {
  const placed = (key: string, value: unknown): unknown => (key === "start" || key === "end" ? at : value);
  return JSON.parse(JSON.stringify(parse(code, {}).body[0], placed));
}

export class Coverage {
  private readonly scripts = new Map<string, Script>();
  private nextId = 0;

  readonly generator: BytecodeGenerator = {
    generateTopLevel: (program, options) => {
      const { kind, source, name = "" } = options;
      if (kind !== "eval" && kind !== "function" && !name.startsWith(RUNTIME_SCRIPT_PREFIX)) {
        if (!this.scripts.has(source)) {
          this.scripts.set(source, { name, isModule: kind === "module", firstId: this.nextId });
          this.nextId += source.length;
        }
        this.instrument(program, source);
        const directives = program.body.filter((statement) => "directive" in statement && statement.directive);
        program.body.splice(directives.length, 0, snippet(SET_UP, 0));
      }
      return stock.generateTopLevel(program, options);
    },

    // Most functions are parsed only at their first call, so their trees are caught on the way from the parser.
    generateFunction: (lazy, options) => {
      const { parser, source } = options;
      return stock.generateFunction(lazy, {
        ...options,
        parser: { ...parser, parseFunction: (...values) => this.instrument(parser.parseFunction!(...values), source) },
      });
    },

    evalParseOptions: stock.evalParseOptions,
  };

  /** What has run in one context. A line with several statements has the count of the one that ran least. */
  report(context: Context): ScriptCoverage[] {
    const counts = (context.global.get(COUNTS) ?? {}) as Record<number, number>;
    return [...this.scripts].map(([source, { name, isModule, firstId }]) => {
      const index = new LineIndex(source);
      const lines = new Map<number, number>();
      const program = parse(source, isModule ? { sourceType: "module" } : { allowReturn: true, allowNewTarget: true });
      insertBeforeStatements(program, (start) => {
        const { line } = index.locate(start);
        lines.set(line, Math.min(lines.get(line) ?? Number.POSITIVE_INFINITY, counts[firstId + start] ?? 0));
        return { type: "EmptyStatement", start, end: start };
      });
      return { name, source, lines };
    });
  }

  private instrument<Tree extends object>(tree: Tree, source: string): Tree {
    const script = this.scripts.get(source);
    if (script) insertBeforeStatements(tree, (start) => snippet(countOf(script.firstId + start), start));
    return tree;
  }
}

export function formatCoverage({ name, source, lines }: ScriptCoverage): string {
  const ran = [...lines.values()].filter((count) => count > 0).length;
  const rows = source.split(/\r\n|[\n\r\u2028\u2029]/).map((text, index) => {
    const count = lines.get(index + 1);
    const margin = count === 0 ? "never" : `${count ?? ""}`;
    return `${margin.padStart(9)} | ${text}`.trimEnd();
  });
  return [`${name}: ${ran} of ${lines.size} lines ran`, ...rows].join("\n");
}

export default { generator: new Coverage().generator } satisfies IsolateOptions;
