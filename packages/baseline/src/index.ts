import type { CompileJob, Tier, TierHost } from "@flatplane/interpreter";
import { Executable, Feedback, FixedArray, RETRY, Shapes } from "@flatplane/layout";
import { compileBaseline } from "./compiler.ts";
import { Subject } from "./subject.ts";

/** Past this the code is too large for the processor's caches, and loses to the interpreter. */
const MAX_BYTECODE_BYTES = 40_000;

function keepAlive({ kernel, view }: TierHost, { feedback, embedded }: Subject): boolean {
  const list = kernel.allocateFilled(Shapes.FixedArray, embedded.size, 0);
  if (list === RETRY) return false;
  view.words.set([...embedded], (list + FixedArray.TAIL) >> 2);
  kernel.store(feedback, Feedback.embedded, list);
  return true;
}

function install(host: TierHost, subject: Subject, exports: WebAssembly.Exports, number: number, bytes: number): void {
  const { view } = host;
  const { feedback, name } = subject;
  const index = host.install(exports[`call${number}`], bytes, feedback);
  const executable = view.load(feedback, Feedback.executable);
  view.store32(feedback, Feedback.baseline, index);
  if (view.load32(executable, Executable.code) === 0) view.store32(executable, Executable.code, index);
  const takeOver = exports[`takeOver${number}`];
  if (takeOver) {
    const loopIndex = host.install(takeOver, 0, feedback);
    for (const slot of subject.loopSlots) view.store32(feedback + 4 * slot, Feedback.TAIL, loopIndex << 1);
  }
  if (host.flags["trace-opt"]) host.print(`[baseline] ${name || "(anonymous)"}: ${bytes} bytes`);
  host.announce(feedback, { tier: "baseline", bytes, osr: false });
}

function compile(host: TierHost, { feedback, companions = [] }: CompileJob): boolean {
  const subjects = [feedback, ...companions]
    .map((each) => new Subject(host, each))
    .filter(({ size }) => size <= MAX_BYTECODE_BYTES);
  if (subjects.length === 0) return false;
  const { bytes, sizes } = compileBaseline(subjects, host.linkage);
  const exports = host.instantiate(bytes);
  for (const [number, subject] of subjects.entries()) {
    if (keepAlive(host, subject)) install(host, subject, exports, number, sizes[number]);
  }
  return subjects[0].feedback === feedback;
}

/** One pass over the bytecode, with a template for each opcode. */
export const baseline: Tier = {
  name: "baseline",
  kind: "baseline",
  attach: (host) => ({ compile: (job) => compile(host, job) }),
};
