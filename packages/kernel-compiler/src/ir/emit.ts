import * as wasm from "@flatplane/wasm";
import { type Callee, hasValue, type Label, type Local, type Node, type Type } from "./nodes.ts";

const WIDE_TYPES: Partial<Record<Type, wasm.ValueType>> = { f64: wasm.F64, i64: wasm.I64, v128: wasm.V128 };
export const valueType = (type: Type): wasm.ValueType => WIDE_TYPES[type] ?? wasm.I32;
const blockType = (type: Type): wasm.BlockType => (hasValue(type) ? valueType(type) : wasm.VOID);

export interface Linkage {
  indexOf(callee: Callee): number;
  /** The type of the functions in the table. */
  compiledType(): number;
}

interface Slot {
  readonly index: number;
  readonly type: wasm.ValueType;
  readonly loopDepth: number;
  mentionsLeft: number;
}

/** Writes a tidied tree. A wasm local is reused after its last mention, or after the loop that repeats that mention. */
export class Emitter {
  private readonly labels = new Map<Label, wasm.Label>();
  private readonly slots = new Map<Local, Slot>();
  private readonly free: Slot[] = [];
  /** For each open loop, the slots that come free at its end. */
  private readonly loops: Slot[][] = [];
  /** The length of the code when wasm last knew that control cannot get here. */
  private deadAt = -1;

  constructor(
    private readonly code: wasm.FunctionBuilder,
    parameters: readonly Local[],
    private readonly linkage: Linkage,
  ) {
    parameters.forEach((local, index) => {
      this.assign(local, index);
    });
  }

  /** Emits a node where wasm expects a value, which one that does not return is allowed not to give. */
  value(node: Node): void {
    this.emit(node);
    if (node.type === "never" && this.deadAt !== this.code.code.length) this.code.op(wasm.Instr.unreachable);
  }

  emit(node: Node): void {
    const { code } = this;
    if (node.kind === "sequence") {
      for (const part of node.inputs) this.emit(part);
    } else if (node.kind === "block") {
      this.labels.set(node.label, code.block(blockType(node.label.type)));
      this.arm(node.inputs[0], node.label.type);
      code.end();
    } else if (node.kind === "loop") {
      this.labels.set(node.label, code.loop());
      this.loops.push([]);
      this.emit(node.inputs[0]);
      this.free.push(...this.loops.pop()!);
      code.end();
    } else if (node.kind === "if") {
      this.value(node.inputs[0]);
      code.if(blockType(node.type));
      this.arm(node.inputs[1], node.type);
      code.else();
      this.arm(node.inputs[2], node.type);
      code.end();
    } else {
      for (const input of node.inputs) this.value(input);
      this.instruction(node);
      if (node.type === "never") this.deadAt = code.code.length;
    }
  }

  private arm(node: Node, type: Type): void {
    if (hasValue(type)) this.value(node);
    else this.emit(node);
  }

  private instruction(node: Node): unknown {
    const { code } = this;
    switch (node.kind) {
      case "constant":
        return node.type === "f64" ? code.f64Const(node.value) : code.i32Const(node.value);
      case "get":
        return code.localGet(this.mention(node.local));
      case "set":
        return code.localSet(this.mention(node.local));
      case "tee":
        return code.localTee(this.mention(node.local));
      case "op":
        return code.op(node.instruction);
      case "load":
      case "store":
        return code.access(node.instruction, node.offset);
      case "special":
        return node.emit(code);
      case "call":
        return code[node.tail ? "returnCall" : "call"](this.linkage.indexOf(node.callee));
      case "callCompiled":
        return code.callIndirect(this.linkage.compiledType());
      case "return":
        return code.return();
      case "unreachable":
        return code.op(wasm.Instr.unreachable);
      case "jump":
        return code.br(this.labels.get(node.label)!);
      case "jumpIf":
        return code.brIf(this.labels.get(node.label)!);
      case "table":
        return code.brTable(
          node.labels.map((label) => this.labels.get(label)!),
          this.labels.get(node.otherwise)!,
        );
      default:
        throw new Error(`A ${node.kind} node survived tidying`);
    }
  }

  private assign(local: Local, index: number): Slot {
    const mentionsLeft = local.reads + local.writes;
    const slot = { index, type: valueType(local.type), loopDepth: this.loops.length, mentionsLeft };
    this.slots.set(local, slot);
    return slot;
  }

  private mention(local: Local): number {
    let slot = this.slots.get(local);
    if (!slot) {
      const type = valueType(local.type);
      const at = this.free.findLastIndex((candidate) => candidate.type === type);
      slot = this.assign(local, at < 0 ? this.code.addLocal(type) : this.free.splice(at, 1)[0].index);
    }
    if (--slot.mentionsLeft === 0) (this.loops[slot.loopDepth] ?? this.free).push(slot);
    return slot.index;
  }
}
