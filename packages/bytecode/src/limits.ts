import { DEFAULT_MAX_DEPTH, NestingError, type Range } from "@flatplane/parser";
import type { GeneratorOptions } from "./seam.ts";

const STEPS_PER_POLL = 8192;
/** About as much of the host's memory as a node takes, while its buffer doubles. */
const CODE_BYTES_PER_NODE = 48;

/** Keeps the walks over a tree off the end of the host's stack, and lets the engine stop them. */
export class Limits {
  /** How many more levels may be entered. A walk adds one as it leaves a level. */
  depthLeft: number;
  private readonly poll: GeneratorOptions["poll"];
  private stepsLeft = STEPS_PER_POLL;
  private codeBytes = 0;

  constructor({ maxDepth = DEFAULT_MAX_DEPTH, poll }: Pick<GeneratorOptions, "maxDepth" | "poll">) {
    // The parser counts a level where these walks may count up to five, and what it accepts must compile.
    this.depthLeft = 5 * maxDepth;
    this.poll = poll;
  }

  enter(node: Range): void {
    if (--this.depthLeft < 0) throw new NestingError(node.start);
    if (--this.stepsLeft < 0) this.spend(0);
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft >= 0) return;
    this.stepsLeft = STEPS_PER_POLL;
    this.poll?.(this.codeBytes / CODE_BYTES_PER_NODE);
  }

  /** Code may be far larger than its tree: a name is looked for in every `with` around it. */
  addCode(bytes: number): void {
    this.codeBytes += bytes;
    this.spend(bytes);
  }
}
