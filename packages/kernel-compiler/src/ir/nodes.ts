/** The tree between syntax and wasm: wasm's own structure, with labels and locals not yet numbered. */
import { type FunctionBuilder, Instr } from "@flatplane/wasm";

/** `u32` is the result of `>>> 0`. A node of type `never` does not fall through. */
export type Type = "i32" | "u32" | "f64" | "boolean" | "v128" | "i64" | "void" | "never";

export class Local {
  reads = 0;
  writes = 0;

  constructor(
    readonly type: Type,
    readonly mutable = false,
  ) {}
}

export class Label {
  uses = 0;
  /** Another label that leads to the same place. */
  alias?: Label;

  constructor(readonly type: Type = "void") {}
}

/** Whatever can be called. The emitter is told each one's index. */
export type Callee = object;

type Variant =
  | { kind: "constant"; value: number }
  | { kind: "get" | "set" | "tee"; local: Local }
  /** `unwrapped` marks a sum or product whose JavaScript value is exact, where the instruction wraps. */
  | { kind: "op"; instruction: number; unwrapped?: boolean }
  | { kind: "load" | "store"; instruction: number; offset: number }
  | { kind: "special"; emit: (code: FunctionBuilder) => void }
  | { kind: "call"; callee: Callee; tail?: boolean }
  | { kind: "callCompiled" | "sequence" | "if" | "return" | "unreachable" }
  | { kind: "block" | "loop" | "jump" | "jumpIf"; label: Label }
  | { kind: "branch"; whenTrue: Label; whenFalse: Label }
  | { kind: "table"; labels: Label[]; otherwise: Label };

/** `inputs` are a node's children, in the order of evaluation. */
export type Node = Variant & { type: Type; inputs: Node[] };

export const hasValue = (type: Type): boolean => type !== "void" && type !== "never";
export const constant = (type: Type, value: number): Node => ({ kind: "constant", type, inputs: [], value });
export const integer = (value: number): Node => constant("i32", value | 0);
export const truth = (value: boolean): Node => constant("boolean", Number(value));
export const get = (local: Local): Node => ({ kind: "get", type: local.type, inputs: [], local });
export const set = (local: Local, value: Node): Node => ({ kind: "set", type: "void", inputs: [value], local });
export const tee = (local: Local, value: Node): Node => ({ kind: "tee", type: local.type, inputs: [value], local });
export const nothing = (): Node => ({ kind: "sequence", type: "void", inputs: [] });
export const unreachable = (): Node => ({ kind: "unreachable", type: "never", inputs: [] });
export const isNothing = (node: Node): boolean => node.kind === "sequence" && node.inputs.length === 0;

/** An i32 if the number is one, else an f64. */
export function numberConstant(value: number): Node {
  return constant(Object.is(value, value | 0) ? "i32" : "f64", value);
}

export function op(type: Type, instruction: number, ...inputs: Node[]): Node {
  return { kind: "op", type, inputs, instruction };
}

export function special(type: Type, emit: (code: FunctionBuilder) => void, ...inputs: Node[]): Node {
  return { kind: "special", type, inputs, emit };
}

/** Statements and then, perhaps, a value. Whatever cannot be reached is left out. */
export function sequence(...parts: Node[]): Node {
  const inputs: Node[] = [];
  for (const part of parts) {
    if (part.kind === "sequence") inputs.push(...part.inputs);
    else inputs.push(part);
    if (part.type === "never") break;
  }
  return inputs.length === 1 ? inputs[0] : { kind: "sequence", type: inputs.at(-1)?.type ?? "void", inputs };
}

export function jump(label: Label, value?: Node): Node {
  if (value?.type === "never") return value;
  label.uses++;
  return { kind: "jump", type: "never", inputs: value ? [value] : [], label };
}

export function branch(condition: Node, whenTrue: Label, whenFalse: Label): Node {
  if (condition.type === "never") return condition;
  if (condition.kind === "constant") return jump(condition.value === 0 ? whenFalse : whenTrue);
  whenTrue.uses++;
  whenFalse.uses++;
  return { kind: "branch", type: "never", inputs: [condition], whenTrue, whenFalse };
}

export function table(index: Node, labels: Label[], otherwise: Label): Node {
  for (const label of [...labels, otherwise]) label.uses++;
  return { kind: "table", type: "never", inputs: [index], labels, otherwise };
}

/** A jump to `label` leaves the block. One that ends the body becomes falling through, so constants fold past it. */
export function block(label: Label, body: Node): Node {
  const parts = body.kind === "sequence" ? body.inputs : [body];
  const last = parts.at(-1);
  let inner = body;
  if (last?.kind === "jump" && last.label === label) {
    label.uses--;
    inner = sequence(...parts.slice(0, -1), ...last.inputs);
  }
  return label.uses === 0 ? inner : { kind: "block", type: label.type, inputs: [inner], label };
}

export function loop(label: Label, body: Node): Node {
  return label.uses === 0 ? body : { kind: "loop", type: body.type, inputs: [body], label };
}

/** Whether evaluating the node changes nothing. */
export function isPure(node: Node): boolean {
  const { kind } = node;
  return (kind === "constant" || kind === "get" || kind === "op" || kind === "load") && node.inputs.every(isPure);
}

export function writesLocal(node: Node, local: Local): boolean {
  if ((node.kind === "set" || node.kind === "tee") && node.local === local) return true;
  return node.inputs.some((input) => writesLocal(input, local));
}

/** Evaluates a node for its effects alone. */
export function discard(node: Node): Node {
  if (!hasValue(node.type)) return node;
  if (isPure(node)) return nothing();
  if (node.kind === "tee") return set(node.local, node.inputs[0]);
  if (node.kind === "sequence") return sequence(...node.inputs.map(discard));
  return op("void", Instr.drop, node);
}

/** Evaluates each value once, for an expression that mentions it several times. */
export function sharing(values: Node[], use: (...reads: (() => Node)[]) => Node): Node {
  const setUp: Node[] = [];
  const allPure = values.every(isPure);
  const reads = values.map((value) => {
    if (value.kind === "constant" || (value.kind === "get" && allPure)) return () => ({ ...value });
    const local = new Local(value.type);
    setUp.push(set(local, value));
    return () => get(local);
  });
  return sequence(...setUp, use(...reads));
}
