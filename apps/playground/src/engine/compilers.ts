/** Turns what the compilers report into plain data. Built-ins are compiled too, but are not the program's to show. */

import {
  baseline,
  createOptimizer,
  defaultPolicy,
  type Isolate,
  type Stage,
  type Tier,
  type TierUpPolicy,
} from "flatplane";
import { type Block, type CodeChange, type CodeLine, type Compilation, labelOf, SCRIPT_NAME } from "./recording.ts";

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
    const { loopSlot } = stage.built;
    if (stage.identity.script !== SCRIPT_NAME) return;
    const name = labelOf(stage.identity.function, stage.identity);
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
  let previous = "";
  isolate.on("tier", ({ function: name, script, line, column, tier, bytes, osr }) => {
    if (script !== SCRIPT_NAME) return;
    previous = "";
    const detail = `${bytes.toLocaleString("en")} bytes of wasm${osr ? ", taking over a loop" : ""}`;
    report({ kind: tier === "baseline" ? tier : "optimized", function: labelOf(name, { line, column }), line, detail });
  });
  isolate.on("deopt", ({ optimized, script, line, message }) => {
    const name = labelOf(optimized.function, optimized);
    // A function's code for a loop and its code for calls often fail together.
    if (script !== SCRIPT_NAME || previous === name + message) return;
    previous = name + message;
    report({ kind: "deoptimized", function: name, line, detail: message });
  });
}
