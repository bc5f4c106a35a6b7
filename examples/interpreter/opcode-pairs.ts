/** Counts which instruction follows which. The commonest pairs are the ones worth an opcode of their own. */

import { type Interpreter, type IsolateOptions, RUNTIME_SCRIPT_PREFIX } from "flatplane";
import { javascriptKernel } from "flatplane/javascript-kernel";

export class OpcodePairs {
  readonly counts = new Map<string, number>();
  private previous = { name: "", frame: 0 };

  readonly interpreter: Interpreter = javascriptKernel({
    onInstruction: ({ instruction: { name }, script, frame }) => {
      if (script === undefined || script.startsWith(RUNTIME_SCRIPT_PREFIX)) return;
      const pair = `${this.previous.name} ${name}`;
      if (frame === this.previous.frame) this.counts.set(pair, (this.counts.get(pair) ?? 0) + 1);
      this.previous = { name, frame };
    },
  });

  commonest(count: number): [pair: string, count: number][] {
    return [...this.counts].sort(([, left], [, right]) => right - left).slice(0, count);
  }
}

export default { interpreter: javascriptKernel() } satisfies IsolateOptions;
