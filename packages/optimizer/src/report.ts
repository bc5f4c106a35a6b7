/** What the print and trace flags write, and the `tier` and `deopt` events. */

import { Broker, type DeoptEvent, type TierHost } from "@flatplane/interpreter";
import {
  Executable,
  Feedback,
  JSFunction,
  Protectors,
  Representation,
  Shape,
  Shapes,
  State,
  Type,
  type Value,
} from "@flatplane/layout";
import { type ModuleBuilder, printFunction } from "@flatplane/wasm";
import type { Built } from "./build/build.ts";
import type { Target } from "./emit/assembler.ts";
import type { Suspect } from "./guards.ts";
import type { Activation, Origin } from "./hir/graph.ts";
import { type Describe, printGraph } from "./hir/print.ts";
import { INT32, Kind, NUMBER, ODDBALL, STRING, typeOfInstance, typeOfNumber } from "./hir/types.ts";
import { type GuardInfo, REASONS, type Reason } from "./history.ts";
import type { Lir } from "./lir/lir.ts";
import { printLir } from "./lir/print.ts";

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

const MAX_EXCERPT = 40;
const MAX_FIELD_NAMES = 4;

/** The first that covers a type names it. */
const TYPE_WORDS: readonly (readonly [type: number, words: string])[] = [
  [Kind.Smi, "a small integer"],
  [INT32, "a 32-bit integer"],
  [Kind.Double, "a fractional or large number"],
  [NUMBER, "a number"],
  [Kind.Undefined, "undefined"],
  [Kind.Null, "null"],
  [Kind.Boolean, "a boolean"],
  [NUMBER | ODDBALL, "a number"],
  [Kind.InternedString, "a constant string"],
  [STRING, "a string"],
  [Kind.Symbol, "a symbol"],
  [Kind.BigInt, "a BigInt"],
  [Kind.Receiver, "an object"],
];

/** By a field's Representation. */
const FIELD_WORDS: Readonly<Record<number, string | undefined>> = {
  [Representation.Smi]: "a small integer",
  [Representation.Double]: "a number",
  [Representation.HeapObject]: "never a number",
  [Representation.Tagged]: "never a fractional or large number",
};

const wordsFor = (type: number): string | undefined => TYPE_WORDS.find(([each]) => (type & ~each) === 0)?.[1];
/** A string that was not expected is just a string, however it is kept. */
const wordsForValue = (type: number): string | undefined => wordsFor(type & STRING ? STRING : type);

/** The library has no source, so its places count as those of its caller. */
function inGuestCode(origin: Origin): Origin {
  const { isLibrary, caller } = origin.activation;
  return isLibrary && caller !== null ? inGuestCode(caller) : origin;
}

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

const rootOf = (activation: Activation): Activation =>
  activation.caller ? rootOf(activation.caller.activation) : activation;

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

  get wantsCulprits(): boolean {
    return Boolean(this.host.flags["trace-deopt"]) || this.host.isListening("deopt");
  }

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
      const { line } = this.locate(built.graph.blocks[0].nodes[0].origin!);
      host.print(`[osr] ${name}: optimized code takes over the loop at line ${line}`);
    }
    host.announce(built.view.feedback, { tier: "optimizer", bytes, osr });
  }

  deoptimized({ origin, reason }: GuardInfo, suspect: Suspect | null): void {
    if (!this.wantsCulprits) return;
    const [was, now] = suspect === null ? [] : [wordsFor(suspect.expected), wordsForValue(this.typeOfCulprit(suspect))];
    this.explain((was && now && suspect?.source) || origin, reason, (subject) => {
      const operand = suspect?.source ? subject : `an operand of ${subject}`;
      return was && now ? `${operand} was ${was}, now ${now}` : `${subject} ${REASONS[reason]}`;
    });
  }

  /** `origin` is an instruction that relied on the Assumption. */
  invalidated(origin: Origin, assumption: Value): void {
    const { view } = this.host;
    const was = FIELD_WORDS[view.load32(State.widenedFrom)];
    const protector = Object.entries(Protectors).find(([, each]) => each === assumption)?.[0];
    this.explain(origin, was ? "type" : "invalid", (subject) => {
      if (was) {
        const name = new Broker(this.host, 0 as Value).textOf(view.loadAt(State.widenedKey)).slice(0, MAX_EXCERPT);
        const field = subject.endsWith(`.${name}\``) ? subject : name ? `the property \`${name}\`` : "a property";
        return `${field} was ${was}, now ${wordsForValue(this.typeOfValue(view.loadAt(State.widenedFor)))}`;
      }
      if (protector) return `${subject} relied on built-ins that have been changed (the ${protector} protector)`;
      return `${subject} was taken to be constant, and has changed`;
    });
  }

  private explain(origin: Origin, reason: Reason, describe: (subject: string) => string): void {
    const { host } = this;
    const place = inGuestCode(origin);
    const { script, line, column, excerpt } = this.locate(place);
    const what = describe(
      reason === "unreached" || excerpt === "" || excerpt.length > MAX_EXCERPT ? "this code" : `\`${excerpt}\``,
    );
    const { activation } = place;
    const root = rootOf(activation);
    const event: DeoptEvent = {
      function: host.identify(activation.feedback as Value).function,
      optimized: host.identify(root.feedback as Value),
      script,
      line,
      column,
      reason,
      message: `line ${line}: ${what}`,
    };
    if (host.flags["trace-deopt"])
      host.print(
        `[deopt] ${activation.name}${root === activation ? "" : ` in ${root.name}`}, ${event.message.replace(/\s+/g, " ")}`,
      );
    host.emit("deopt", event);
  }

  private typeOfCulprit({ held }: Suspect): number {
    const { view } = this.host;
    const word = view.load32(State.culprit);
    if (held === "bit") return Kind.Boolean;
    if (held !== "tagged") {
      return typeOfNumber(held === "float64" ? view.loadF64(State.culprit) : held === "uint32" ? word >>> 0 : word);
    }
    return this.typeOfValue(word as Value);
  }

  private typeOfValue(value: Value): number {
    const broker = new Broker(this.host, 0 as Value);
    const type = broker.typeOf(value);
    return type < 0 || type === Type.HeapNumber ? typeOfNumber(broker.numberOf(value)) : typeOfInstance(type);
  }

  private locate(origin: Origin): ReturnType<TierHost["locate"]> {
    const { view } = this.host;
    const { activation, offset } = inGuestCode(origin);
    const executable = view.load(activation.feedback as Value, Feedback.executable);
    return this.host.locate(view.load(executable, Executable.info), offset);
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
      locate: (origin) => this.locate(origin),
    });
  }
}
