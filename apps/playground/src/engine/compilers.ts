/** Turns what the compilers report into plain data. Built-ins are compiled too, but are not the program's to show. */

import { baseline, createOptimizer, type Isolate, type Stage, type Tier } from "flatplane";
import { type Block, type CodeChange, type CodeLine, type Compilation, SCRIPT_NAME } from "./recording.ts";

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
    const { graph, loopSlot } = stage.built;
    if (stage.locate({ activation: graph.root, offset: 0 }).script !== SCRIPT_NAME) return;
    if (stage.stage === "build") stages = [];
    if (stage.stage === "lir") lir = linesOf(stage);
    else if (stage.stage !== "wasm") stages.push({ name: stage.stage, blocks: blocksOf(stage) });
    else
      report({ title: stage.function + (loopSlot === null ? "" : ", from a loop"), stages, lir, wasm: linesOf(stage) });
  }
  return [baseline, createOptimizer({ onStage })];
}

export function watchCode(isolate: Isolate, report: (change: CodeChange) => void): void {
  isolate.on("tier", ({ function: name, script, line, column, tier, bytes, osr }) => {
    if (script !== SCRIPT_NAME) return;
    report({
      kind: tier === "baseline" ? tier : "optimized",
      function: name || (line === 1 && column === 1 ? "(top level)" : "(anonymous)"),
      line,
      detail: `${bytes.toLocaleString("en")} bytes of wasm${osr ? ", taking over a loop" : ""}`,
    });
  });
  isolate.on("deopt", ({ optimized, script, line, message }) => {
    if (script === SCRIPT_NAME) report({ kind: "deoptimized", function: optimized, line, detail: message });
  });
}
