/** Turns what the compilers report into plain data. Built-ins are compiled too, but are not the program's to show. */

import { FunctionFlag } from "@flatplane/bytecode";
import {
  baseline,
  createOptimizer,
  defaultPolicy,
  type Isolate,
  type Stage,
  type Tier,
  type TierUpPolicy,
} from "flatplane";
import { type Block, type CodeChange, type CodeLine, type Compilation, SCRIPT_NAME } from "./recording.ts";

/** Sooner than the engine's own, so that a short program has something to show. */
export const tierUpPolicy: TierUpPolicy = {
  ...defaultPolicy,
  baseline: { base: 100_000, perByte: 500 },
  optimizing: { base: 600_000, perByte: 3000 },
};

function linesOf({ text, origins, locate }: Stage): CodeLine[] {
  return text.split("\n").map((text, index) => {
    const place = origins[index] ? locate(origins[index]) : undefined;
    return { text, line: place?.script === SCRIPT_NAME ? place.line : undefined };
  });
}

/** The text has a line for each block, and then one for each of its nodes. */
function blocksOf(stage: Stage): Block[] {
  const lines = linesOf(stage);
  return stage.built.graph.blocks.map((block) => ({
    label: `b${block.index}`,
    isLoop: block.loop?.header === block,
    successors: block.successors.map(({ index }) => index),
    nodes: lines
      .splice(0, 1 + block.phis.length + block.nodes.length)
      .slice(1)
      .map(({ text, line }) => ({ text: text.trim(), line })),
  }));
}

export function observedTiers(report: (compilation: Compilation) => void): Tier[] {
  let stages: { name: string; blocks: Block[] }[] = [];
  let lir: CodeLine[] = [];
  function onStage(stage: Stage): void {
    const { graph, view, loopSlot } = stage.built;
    if (stage.locate({ activation: graph.root, offset: 0 }).script !== SCRIPT_NAME) return;
    const name = view.flags & FunctionFlag.TopLevel ? "(top level)" : stage.function;
    if (stage.stage === "build") stages = [];
    if (stage.stage === "lir") lir = linesOf(stage);
    else if (stage.stage !== "wasm") stages.push({ name: stage.stage, blocks: blocksOf(stage) });
    else
      report({
        title: name + (loopSlot === null ? "" : ", from a loop"),
        stages,
        lir,
        wasm: linesOf(stage).map(({ text, line }) => ({ text: text.replace(/^( +)\1/, "$1"), line })),
      });
  }
  return [baseline, createOptimizer({ onStage, inlinesEagerly: true })];
}

export function watchCode(isolate: Isolate, report: (change: CodeChange) => void): void {
  // A deoptimization does not say which nameless function it was: most likely the last to be optimized.
  let nameless = "(anonymous)";
  let previous = "";
  isolate.on("tier", ({ function: given, script, line, column, tier, bytes, osr }) => {
    if (script !== SCRIPT_NAME) return;
    const name = given || (line === 1 && column === 1 ? "(top level)" : "(anonymous)");
    if (!given && tier !== "baseline") nameless = name;
    previous = "";
    const detail = `${bytes.toLocaleString("en")} bytes of wasm${osr ? ", taking over a loop" : ""}`;
    report({ kind: tier === "baseline" ? tier : "optimized", function: name, line, detail });
  });
  isolate.on("deopt", ({ optimized, script, line, message }) => {
    // A function's code for a loop and its code for calls often fail together.
    if (script !== SCRIPT_NAME || previous === optimized + message) return;
    previous = optimized + message;
    report({
      kind: "deoptimized",
      function: optimized === "(anonymous)" ? nameless : optimized,
      line,
      detail: message,
    });
  });
}
