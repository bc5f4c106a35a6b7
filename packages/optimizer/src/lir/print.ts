import type { Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { type Describe, printConstant, printOperation } from "../hir/print.ts";
import { isHeld } from "./lifetimes.ts";
import { type Instruction, type Lir, Step } from "./lir.ts";

/** Locals are `i0` and `f1`, and `[5]` is a slot of the frame. */
export function printLir({ blocks, exits, locals, floatLocals, slots }: Lir, describe?: Describe): string {
  const local = (node: Node): string => {
    if (!isHeld(node)) return node.op === Op.Frame ? "frame" : printConstant(node, describe);
    return `${floatLocals[locals[node.id]] ? "f" : "i"}${locals[node.id]}`;
  };
  const spill = (node: Node): string => `[${slots[node.id]}] = ${local(node)}`;

  function print({ step, node, exit, site, saved, restored }: Instruction): string {
    if (step === Step.Spill) return spill(node);
    if (step === Step.Reload) return `${local(node)} = [${slots[node.id]}]`;
    if (step === Step.Moves) return `${restored.map(local).join(" ")} = ${saved.map(local).join(" ")}`;
    const words = [printOperation(node, describe), ...node.inputs.map(local)];
    if (node.representation !== "none") words.unshift(local(node), "=");
    if (exit) words.push(`else exit${exit.index}`);
    if (site) words.push(`roots [${site.live!.join(" ")}]`);
    return words.join(" ");
  }

  const lines = blocks.flatMap(({ instructions, control, successors, safepoint }, index) => [
    `b${index}:${safepoint ? ` loop, ${print(safepoint)}` : ""}`,
    ...instructions.map((instruction) => `  ${print(instruction)}`),
    `  ${[print(control), ...successors.map((target) => `b${target}`)].join(" ")}`,
  ]);
  for (const { index, site, spills } of exits) {
    lines.push(`exit${index} to ${site.state.activation.name}@${site.state.offset}: ${spills.map(spill).join(", ")}`);
  }
  return lines.join("\n");
}
