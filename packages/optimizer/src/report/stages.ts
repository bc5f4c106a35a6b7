/** What the print flags and --trace-opt write, and the `tier` event. */

import type { Broker, TierHost } from "@flatplane/interpreter";
import { JSFunction, Shape, Shapes, Type, type Value } from "@flatplane/layout";
import { type ModuleBuilder, printFunction } from "@flatplane/wasm";
import type { Built } from "../build/build.ts";
import type { Target } from "../emit/assembler.ts";
import type { Origin } from "../hir/graph.ts";
import { type Describe, printGraph } from "../hir/print.ts";
import type { Lir } from "../lir/lir.ts";
import { printLir } from "../lir/print.ts";
import { locate, MAX_EXCERPT } from "./places.ts";

/** One stage of one compilation, for a tool that shows them all. */
export interface Stage {
  readonly function: string;
  /** Its name as the guest knows it, and where it starts. */
  readonly identity: ReturnType<TierHost["identify"]>;
  /** "build", the name of a pass, "lir" or "wasm". */
  readonly stage: string;
  readonly text: string;
  /** For each line of the text, the instruction that it came from. */
  readonly origins: readonly (Origin | null)[];
  readonly built: Built;
  /** The place in a guest's source that a node stands for. */
  locate(origin: Origin): { script: string; line: number; column: number };
}

const MAX_FIELD_NAMES = 4;

function fieldNames(broker: Broker, shape: Value): string[] {
  const names: string[] = [];
  for (
    let at = shape;
    broker.typeOf(broker.load(at, Shape.parent)) === Type.Shape;
    at = broker.load(at, Shape.parent)
  ) {
    names.unshift(broker.textOf(broker.load(at, Shape.key)).replace(/\s/g, " ").slice(0, MAX_EXCERPT) || "symbol");
  }
  return names;
}

function describerFor(broker: Broker): Describe {
  return (pointer) => {
    const value = pointer as Value;
    const type = broker.typeOf(value);
    if (type < Type.Symbol) return JSON.stringify(broker.textOf(value).slice(0, MAX_EXCERPT));
    if (type === Type.JSFunction) return `<function ${broker.nameOf(broker.load(value, JSFunction.executable))}>`;
    const names = type === Type.Shape ? fieldNames(broker, value) : [];
    if (names.length > 0)
      return `{${names.length > MAX_FIELD_NAMES ? ["..", ...names.slice(-MAX_FIELD_NAMES)] : names}}`;
    const fixedShape = Object.entries(Shapes).find(([, shape]) => shape === value)?.[0];
    return fixedShape ?? `<${Object.keys(Type)[type]} 0x${pointer.toString(16)}>`;
  };
}

/** In the order of the lines of `printGraph` and of `printLir`. */
const originsInGraph = ({ graph }: Built): (Origin | null)[] =>
  graph.blocks.flatMap(({ phis, nodes }) => [null, ...[...phis, ...nodes].map(({ origin }) => origin)]);
const originsInLir = ({ blocks, exits }: Lir): (Origin | null)[] => [
  ...blocks.flatMap(({ instructions, control }) => [
    null,
    ...[...instructions, control].map(({ node }) => node.origin),
  ]),
  ...exits.map(({ site: { state } }) => ({ activation: state.activation, offset: state.offset })),
];

function originsInWasm(offsets: readonly number[], marks: Target["marks"] = []): (Origin | null)[] {
  let next = 0;
  return [-1, ...offsets].map((offset) => {
    while (next < marks.length && marks[next][0] <= offset) next++;
    return marks[next - 1]?.[1] ?? null;
  });
}

export class Reporter {
  private marks: Target["marks"];

  constructor(
    private readonly host: TierHost,
    private readonly onStage?: (stage: Stage) => void,
  ) {}

  /** Whether it shows the graph or the code, which another thread would keep to itself. */
  get showsStages(): boolean {
    return this.onStage !== undefined || ["hir", "lir", "wasm"].some((stage) => this.host.flags[`print-${stage}`]);
  }

  startMarks(): Target["marks"] {
    this.marks = this.onStage && [];
    return this.marks;
  }

  afterStage(built: Built, stage: string): void {
    if (this.onStage === undefined) return;
    this.show(
      built,
      stage,
      () => printGraph(built.graph, { describe: describerFor(built.broker) }),
      () => originsInGraph(built),
    );
  }

  compiled(built: Built, lir: Lir, module: ModuleBuilder): void {
    const { name } = built.graph.root;
    const describe = describerFor(built.broker);
    this.print("hir", name, () => printGraph(built.graph, { describe }));
    const offsets: number[] = [];
    for (const [stage, text, origins] of [
      ["lir", () => printLir(lir, describe), () => originsInLir(lir)],
      ["wasm", () => printFunction(module.functions[0], module, offsets), () => originsInWasm(offsets, this.marks)],
    ] as const) {
      this.print(stage, name, text);
      this.show(built, stage, text, origins);
    }
  }

  installed(built: Built, bytes: number, inBackground: boolean): void {
    const { host } = this;
    const { name } = built.graph.root;
    const osr = built.loopSlot !== null;
    if (host.flags["trace-opt"]) {
      const work = `from ${built.bytes.own} of bytecode and ${built.bytes.inlined} inlined`;
      const time = `${inBackground ? "in the background, " : ""}${(performance.now() - built.startedAt).toFixed(1)} ms`;
      host.print(`[optimizer] ${name}${osr ? ", from a loop" : ""}: ${bytes} bytes, ${work}, ${time}`);
    }
    if (osr && host.flags["trace-osr"]) {
      const { line } = locate(host, built.graph.blocks[0].nodes[0].origin!);
      host.print(`[osr] ${name}: optimized code takes over the loop at line ${line}`);
    }
    host.announce(built.view.feedback, { tier: "optimizer", bytes, osr });
  }

  private print(stage: string, name: string, text: () => string): void {
    const filter = this.host.flags[`print-${stage}`];
    if (filter === true || filter === name) this.host.print(`${stage} of ${name}:\n${text()}`);
  }

  private show(built: Built, stage: string, text: () => string, origins: () => Stage["origins"]): void {
    this.onStage?.({
      function: built.graph.root.name,
      identity: this.host.identify(built.view.feedback),
      stage,
      text: text(),
      origins: origins(),
      built,
      locate: (origin) => locate(this.host, origin),
    });
  }
}
