import type { FunctionBuilder } from "./function-builder.ts";
import type { Label } from "./types.ts";

/**
 * Nests the basic blocks of a control-flow graph in wasm's `block` and `loop`. The blocks come in an order in which
 * every edge leads forward, but for those to the header of a loop, and each loop is a run that is entered at its header.
 */
export class Structurer {
  private readonly code: FunctionBuilder;
  private readonly doubleLoops: boolean;
  /** By header: the loop's last block. */
  private readonly lastOfLoop: number[] = [];
  /** By header, and at 0 for the whole function: the targets of forward branches at that level, one up. */
  private readonly targetsIn: number[][] = [];
  private readonly ends: Label[] = [];
  private readonly heads: Label[] = [];
  private readonly outerHeads: Label[] = [];
  private readonly openLoops: number[] = [];
  private current = -1;

  /**
   * A block with one or two successors falls into the next block; with more, it needs a label for each.
   * With `doubleLoops`, a second loop lies around each, so that what `restart`s it is no part of the inner one.
   */
  constructor(code: FunctionBuilder, successors: readonly (readonly number[])[], doubleLoops = false) {
    this.code = code;
    this.doubleLoops = doubleLoops;
    const isTarget = new Uint8Array(successors.length);
    successors.forEach((targets, index) => {
      for (const target of targets) {
        if (target <= index) this.lastOfLoop[target] = index;
        else if (target > index + 1 || targets.length > 2) isTarget[target] = 1;
      }
    });
    const headers = [-1];
    for (let index = 0; index < successors.length; index++) {
      while (headers.length > 1 && this.lastOfLoop[headers.at(-1)!] < index) headers.pop();
      const level = headers.at(-1)! + 1;
      this.targetsIn[level] ??= [];
      if (isTarget[index]) this.targetsIn[level].push(index);
      if (this.lastOfLoop[index] !== undefined) headers.push(index);
    }
    this.openBlocks(0);
  }

  /** Call it before writing each block, in order. */
  enter(index: number): void {
    this.closeLoops(index);
    this.current = index;
    if (this.ends[index] !== undefined) this.code.end(this.ends[index]);
    if (this.lastOfLoop[index] === undefined) return;
    if (this.doubleLoops) this.outerHeads[index] = this.code.loop();
    this.heads[index] = this.code.loop();
    this.openLoops.push(index);
    this.openBlocks(index + 1);
  }

  labelOf(target: number): Label {
    return target <= this.current ? this.heads[target] : this.ends[target];
  }

  /** The head of the outer of a header's two loops. */
  restart(header: number): Label {
    return this.outerHeads[header];
  }

  jump(target: number): void {
    if (target !== this.current + 1) this.code.br(this.labelOf(target));
  }

  /** Call it after the last block. */
  finish(): void {
    this.closeLoops(Number.POSITIVE_INFINITY);
  }

  private openBlocks(level: number): void {
    for (const target of this.targetsIn[level]?.reverse() ?? []) this.ends[target] = this.code.block();
  }

  private closeLoops(before: number): void {
    while (this.openLoops.length > 0 && this.lastOfLoop[this.openLoops.at(-1)!] < before) {
      this.code.end(this.heads[this.openLoops.pop()!]);
      if (this.doubleLoops) this.code.end();
    }
  }
}
