import { join } from "node:path";
import { compileKernel } from "@flatplane/kernel-compiler";
import { attachMachine } from "@flatplane/kernel-compiler/machine";
import { compileRegExp, compileToWasm } from "../src/index.ts";
import * as reference from "../src/kernel/index.ts";

const { MatchStatus, Work } = reference;
export const memory = new WebAssembly.Memory({ initial: 512 });
attachMachine(memory, {});
const bytes = new Uint8Array(memory.buffer);
const words = new Int32Array(memory.buffer);
const HALF = bytes.length / 2;

const instantiate = (code, imports) =>
  new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory }, ...imports }).exports;
export const wasmKernel = instantiate(
  (await compileKernel({ entry: join(import.meta.dirname, "../src/kernel/index.ts") })).bytes,
);

export function machineCode(program) {
  const runs = [];
  return (address, work, wide) => {
    runs[+wide] ??= instantiate(compileToWasm(new Int32Array(program.buffer), wide), { kernel: wasmKernel }).run;
    return runs[+wide](address, work);
  };
}

/**
 * Returns a function that matches and gives each capture's bounds, or null. At every suspension the program, the
 * subject and the work buffer move to the other half of memory, and their old places are overwritten.
 */
export function matcher(
  pattern,
  flags,
  { kernel = reference, steps = 1e6, prepare = (_program) => kernel.runMatch } = {},
) {
  const { program, captureNames } = compileRegExp(pattern, flags);
  const run = prepare(program);
  return (subject, index = 0, wide = /[^\0-\xff]/.test(subject)) => {
    const text = (program.length + 7) & ~7;
    const encoded = Buffer.from(subject, wide ? "utf16le" : "latin1");
    const work = (text + encoded.length + 7) & ~7;
    let base = 64;
    bytes.set(program, base);
    bytes.set(encoded, base + text);
    bytes.fill(0x61, base + text + encoded.length, base + work);
    let workBytes = kernel.workBytesFor(base);
    kernel.beginMatch(base, base + work, base + text, subject.length, wide, index);
    for (;;) {
      words.set([steps, workBytes, base + text, subject.length], (base + work + Work.budget) / 4);
      words[(base + work + workBytes) / 4] = 0x5afe;
      const status = run(base, base + work, wide);
      if (words[(base + work + workBytes) / 4] !== 0x5afe) throw new Error("wrote past the work buffer");
      if (status === MatchStatus.NoMatch) return null;
      if (status === MatchStatus.Matched) break;
      const size = work + workBytes;
      bytes.copyWithin(base ^ HALF, base, base + size).fill(0xcd, base, base + size);
      base ^= HALF;
      if (status === MatchStatus.OutOfStack) workBytes *= 2;
    }
    return captureNames.map((_, capture) => {
      const start = kernel.captureStart(base + work, capture);
      return start < 0 ? undefined : [start, kernel.captureEnd(base + work, capture)];
    });
  };
}

export function exec(pattern, flags, subject) {
  return matcher(pattern, flags)(subject)?.map((bounds) => bounds && subject.slice(...bounds)) ?? null;
}
