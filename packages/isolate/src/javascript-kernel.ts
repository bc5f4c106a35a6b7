/** The JavaScript build of the kernel, as an Interpreter. It is large, so it is an entry point of its own. */

/// <reference path="./javascript-kernel-build.d.ts" />
import { decode, type Instruction } from "@flatplane/bytecode";
import { ByteArray, CompiledBody, FunctionInfo, MemoryView, Script, UNDEFINED, type Value } from "@flatplane/layout";
import instantiate from "../generated/javascript-kernel.js";
import type { HostImports, Interpreter, Kernel } from "./engine/build.ts";
import { HeapReader } from "./inspection/heap-reader.ts";

/** The instruction that is about to run. It is good only until the hook returns. */
export interface Step {
  readonly instruction: Instruction;
  readonly function: string;
  /** Undefined in the library. */
  readonly script: string | undefined;
  /** The address of the running frame. With `view` and the layouts, all of the engine's state can be read. */
  readonly frame: number;
  readonly accumulator: Value;
  readonly view: MemoryView;
}

export interface JavaScriptKernelOptions {
  /** It must not call into the isolate. A throw leaves the isolate unusable. */
  readonly onInstruction?: (step: Step) => void;
}

/** What the hook reads of the dispatch loop's state. */
interface Machine {
  readonly pc: number;
  readonly frame: number;
  readonly accumulator: Value;
  readonly feedback: Value;
}

class CurrentStep implements Step {
  machine!: Machine;
  private readonly reader: HeapReader;

  constructor(readonly view: MemoryView) {
    this.reader = new HeapReader(view);
  }

  get instruction(): Instruction {
    const { view } = this;
    const code = view.load(view.load(this.info, FunctionInfo.body), CompiledBody.code);
    const start = code + ByteArray.TAIL;
    return decode(view.bytes.subarray(start, start + view.load32(code, ByteArray.length)), this.machine.pc - start);
  }

  get function(): string {
    return this.reader.nameOf(this.info);
  }

  get script(): string | undefined {
    const script = this.view.load(this.info, FunctionInfo.script);
    return script === UNDEFINED ? undefined : this.reader.text(this.view.load(script, Script.name));
  }

  get frame(): number {
    return this.machine.frame;
  }

  get accumulator(): Value {
    return this.machine.accumulator;
  }

  private get info(): Value {
    return this.view.infoOfFeedback(this.machine.feedback);
  }
}

/** It only interprets: compiled code cannot be linked to it, so an isolate's tiers go unused. */
export function javascriptKernel({ onInstruction }: JavaScriptKernelOptions = {}): Interpreter {
  return {
    instantiate(memory, imports) {
      const step = new CurrentStep(new MemoryView(memory));
      const onDispatch = (_code: number, machine: Machine): void => {
        if (step.view.bytes.buffer !== memory.buffer) step.view.refresh();
        step.machine = machine;
        onInstruction!(step);
      };
      const host: HostImports = onInstruction ? { ...imports, onDispatch } : imports;
      return { exports: instantiate(memory, host) as Kernel };
    },
  };
}
