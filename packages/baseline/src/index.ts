import { decode, Op } from "@flatplane/bytecode";
import type { CompileJob, Tier, TierHost } from "@flatplane/interpreter";
import { Executable, Feedback } from "@flatplane/layout";
import { compileBaseline } from "./compiler.ts";
import { Subject } from "./subject.ts";

/** Past this the code is too large for the processor's caches, and loses to the interpreter. */
const MAX_BYTECODE_BYTES = 40_000;

function compile(host: TierHost, { feedback }: CompileJob): boolean {
  const { view } = host;
  const subject = new Subject(host, feedback);
  if (subject.bytecode.length > MAX_BYTECODE_BYTES) return false;
  const bytes = compileBaseline(subject);
  const { call, takeOver } = host.instantiate(bytes);
  const index = host.install(call, bytes.length);
  const executable = view.load(feedback, Feedback.executable);
  view.store32(feedback, Feedback.baseline, index);
  if (view.load32(executable, Executable.code) === 0) view.store32(executable, Executable.code, index);
  if (takeOver) {
    const loopIndex = host.install(takeOver, 0);
    for (const at = decode(subject.bytecode); !at.done; at.advance()) {
      if (at.op === Op.JumpLoop) view.store32(feedback + 4 * at.operand("slot"), Feedback.TAIL, loopIndex << 1);
    }
  }
  if (host.flags["trace-opt"]) host.print(`[baseline] ${subject.name || "(anonymous)"}: ${bytes.length} bytes`);
  if (host.isListening("tier")) host.emit("tier", { function: subject.name, tier: "baseline", bytes: bytes.length });
  return true;
}

/** One pass over the bytecode, with a template for each opcode. */
export const baseline: Tier = {
  name: "baseline",
  kind: "baseline",
  attach: (host) => ({ compile: (job) => compile(host, job) }),
};
