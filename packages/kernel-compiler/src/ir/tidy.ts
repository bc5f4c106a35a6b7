/** Threads jumps, turns two-way branches into one-way ones, and removes locals that only carry a value one step. */
import { asCondition, not } from "./arithmetic.ts";
import { discard, hasValue, isNothing, type Label, type Local, type Node, nothing, tee, writesLocal } from "./nodes.ts";

function countLocals(node: Node, step: 1 | -1): void {
  if (node.kind === "get") node.local.reads += step;
  else if (node.kind === "set" || node.kind === "tee") node.local.writes += step;
  for (const input of node.inputs) countLocals(input, step);
}

/** Leaves each local's counts of reads and writes true for the returned tree. */
export function tidy(body: Node): Node {
  countLocals(body, 1);
  return visit(body, undefined);
}

function use(label: Label): Label {
  const target = label.alias ?? label;
  target.uses++;
  return target;
}

const leadsTo = (label: Label, exit: Label | undefined): boolean => (label.alias ?? label) === exit;

function jumpUnlessNext(label: Label, exit: Label | undefined): Node {
  return leadsTo(label, exit) ? nothing() : { kind: "jump", type: "never", inputs: [], label: use(label) };
}

/** `exit` is a label that leads where falling off the node's end does. */
function visit(node: Node, exit: Label | undefined): Node {
  if (node.kind === "sequence") return visitSequence(node, exit);
  if (node.kind === "block" || node.kind === "loop") {
    const { label } = node;
    const isPlainBlock = node.kind === "block" && !hasValue(label.type);
    label.uses = 0;
    if (isPlainBlock) label.alias = exit;
    const body = visit(node.inputs[0], isPlainBlock ? (exit ?? label) : exit);
    return label.uses === 0 ? body : { ...node, inputs: [body] };
  }
  const inputs = node.inputs.map((input) => visit(input, undefined));
  switch (node.kind) {
    case "jump":
      return inputs.length === 0 ? jumpUnlessNext(node.label, exit) : { ...node, inputs, label: use(node.label) };
    case "table":
      return { ...node, inputs, labels: node.labels.map(use), otherwise: use(node.otherwise) };
    case "branch": {
      const [condition, taken, other] = leadsTo(node.whenTrue, exit)
        ? [not(inputs[0]), node.whenFalse, node.whenTrue]
        : [inputs[0], node.whenTrue, node.whenFalse];
      const test: Node = { kind: "jumpIf", type: "void", inputs: [asCondition(condition)], label: use(taken) };
      return { kind: "sequence", type: "never", inputs: [test, jumpUnlessNext(other, exit)] };
    }
    default:
      return { ...node, inputs };
  }
}

function visitSequence(node: Node, exit: Label | undefined): Node {
  const reversed: Node[] = [];
  let next = exit;
  for (const part of node.inputs.toReversed()) {
    let result = visit(part, next);
    if (result.kind === "set" && result.local.reads === 0) {
      countLocals(result, -1);
      result = discard(result.inputs[0]);
      countLocals(result, 1);
    }
    if (isNothing(result)) continue;
    if (result.kind === "set" && sink(result.local, result.inputs[0], reversed, reversed.length - 1) === "done")
      continue;
    reversed.push(result);
    next = result.kind === "jump" && result.inputs.length === 0 ? result.label : undefined;
  }
  return reversed.length === 1 ? reversed[0] : { ...node, inputs: reversed.reverse() };
}

/** Moves an assignment into the next read of its local, if nothing that could tell the difference comes first. */
function sink(local: Local, value: Node, siblings: Node[], at: number): "done" | "passed" | "blocked" {
  const node = siblings[at];
  if (!node || node.kind === "loop") return "blocked";
  if (node.kind === "get") {
    if (node.local !== local) return writesLocal(value, node.local) ? "blocked" : "passed";
    local.reads--;
    if (local.reads === 0) local.writes--;
    siblings[at] = local.reads === 0 ? value : tee(local, value);
    return "done";
  }
  const alwaysEvaluated = node.kind === "if" ? 1 : node.inputs.length;
  for (let index = 0; index < alwaysEvaluated; index++) {
    const outcome = sink(local, value, node.inputs, index);
    if (outcome !== "passed") return outcome;
  }
  return node.kind === "constant" || node.kind === "op" ? "passed" : "blocked";
}
