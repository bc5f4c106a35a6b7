import { ByteArray, State } from "@flatplane/layout";
import { compileToWasm } from "@flatplane/regexp";
import type { Engine } from "./engine.ts";

/** In the matcher's steps. Compiling a small pattern costs about as much. */
const HOT = 100_000;
/** At either limit all the code is dropped, and patterns that are still hot earn theirs again. */
const MAX_MODULES = 1024;
const MAX_BYTES = 4 * 2 ** 20;

/** The machine code of an isolate's hot regular expressions. */
export class RegExpCode {
  private readonly engine: Engine;
  private readonly enabled: boolean;
  private indices: number[] = [];
  private bytes = 0;

  constructor(engine: Engine, enabled: boolean) {
    this.engine = engine;
    this.enabled = enabled;
    engine.view.store32(State.regExpHeat, 0, engine.flags.stress === "tiers" ? 0 : HOT);
    // The heap may come from a snapshot, whose patterns name another host's code.
    this.dropAll();
  }

  /** Takes the address of a program in a ByteArray. Gives an index into the kernel's table, or 0. */
  compile(program: number, wide: boolean): number {
    const { view, code } = this.engine;
    if (!this.enabled) return 0;
    const size = view.load32(program - ByteArray.TAIL, ByteArray.length);
    const wasm = compileToWasm(view.words.subarray(program >> 2, (program + size) >> 2), wide);
    if (!wasm) return 0;
    if (this.indices.length === MAX_MODULES || this.bytes + wasm.length > MAX_BYTES) this.dropAll();
    const index = code.install(code.instantiate(wasm).run, 0);
    this.indices.push(index);
    this.bytes += wasm.length;
    return index;
  }

  private dropAll(): void {
    const { view, code } = this.engine;
    code.release(this.indices);
    this.indices = [];
    this.bytes = 0;
    view.store32(State.regExpEpoch, 0, view.load32(State.regExpEpoch) + 1);
  }
}
