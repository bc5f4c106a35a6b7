import { DEFAULT_MAX_DEPTH, NestingError, type Range } from "@flatplane/parser";
import type { GeneratorOptions } from "./seam.ts";

const POLL_INTERVAL = 8192;

/** Keeps the walks over a tree off the end of the host's stack, and lets the engine stop them. */
export class Limits {
  /** How many more levels may be entered. A walk adds one as it leaves a level. */
  depthLeft: number;
  readonly poll: (() => void) | undefined;
  private steps = 0;

  constructor({ maxDepth = DEFAULT_MAX_DEPTH, poll }: Pick<GeneratorOptions, "maxDepth" | "poll">) {
    // The parser counts a level where these walks may count up to five, and what it accepts must compile.
    this.depthLeft = 5 * maxDepth;
    this.poll = poll && (() => poll(0));
  }

  enter(node: Range): void {
    if (--this.depthLeft < 0) throw new NestingError(node.start);
    if (++this.steps % POLL_INTERVAL === 0) this.poll?.();
  }
}
