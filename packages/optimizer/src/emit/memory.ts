import {
  AllocationSite,
  BOX_BIAS,
  HeapNumber,
  PAGE_FLAGS,
  PAGE_SHIFT,
  PageFlag,
  POINTER_BIAS,
  Shapes,
  State,
} from "@flatplane/layout";
import { Access, I32, Instr } from "@flatplane/wasm";
import type { Node } from "../hir/graph.ts";
import { STORAGE, type Storage, totalBytes } from "../hir/memory.ts";
import type { OpName } from "../hir/ops.ts";
import { Kind } from "../hir/types.ts";
import { type Assembler, type Emit, WINDOW, WORD } from "./assembler.ts";
import { loadBigEndian, storeBigEndian } from "./big-endian.ts";

const BOXED_VALUE = HeapNumber.value + BOX_BIAS;

const WORD_ACCESS = [Access.i32Load, Access.i32Store] as const;
const ACCESSES: Record<Storage, readonly [load: number, store: number]> = {
  tagged: WORD_ACCESS,
  double: WORD_ACCESS,
  mixed: WORD_ACCESS,
  boxed: WORD_ACCESS,
  count: WORD_ACCESS,
  i32: WORD_ACCESS,
  u32: WORD_ACCESS,
  i8: [Access.i32Load8S, Access.i32Store8],
  u8: [Access.i32Load8U, Access.i32Store8],
  i16: [Access.i32Load16S, Access.i32Store16],
  u16: [Access.i32Load16U, Access.i32Store16],
  f32: [Access.f32Load, Access.f32Store],
  f64: [Access.f64Load, Access.f64Store],
};

/** Pushes the address that the first `count` inputs make, but for the field's offset. */
function pushAddress(code: Assembler, { field }: Node, count: number): Assembler {
  code.input(0);
  if (count > 2) code.input(2).op(Instr.i32Add);
  if (count === 1) return code;
  const { shift } = STORAGE[field.storage];
  return (shift === 0 ? code.input(1) : code.input(1).with(Instr.i32Shl, shift)).op(Instr.i32Add);
}

function emitBarrier(code: Assembler, node: Node): void {
  const last = node.inputs.length - 1;
  const done = code.block();
  const skipUnless = (index: number, flag: number): void => {
    code.input(index).with(Instr.i32ShrU, PAGE_SHIFT).access(Access.i32Load8U, PAGE_FLAGS);
    code.with(Instr.i32And, flag).op(Instr.i32Eqz).brIf(done);
  };
  if (node.inputs[last].type & node.field.type & Kind.Smi)
    code.input(last).with(Instr.i32And, 1).op(Instr.i32Eqz).brIf(done);
  skipUnless(last, PageFlag.To);
  skipUnless(0, PageFlag.From);
  pushAddress(code, node, last).with(Instr.i32Add, node.field.offset).input(last).callKernel("recordWrite").end(done);
}

function storeDouble(code: Assembler, { field }: Node): void {
  code.input(0).load(field.offset).localTee(WORD).isSentinel().if();
  code.localGet(WORD).input(1).access(Access.f64Store, BOXED_VALUE).else();
  code.input(0).i32Const(field.offset).input(1).callKernel("storeInNewBox").end();
}

/** Leaves the address of the object in WORD. */
export function bump(code: Assembler, room: number, bytes: number): void {
  code.loadAt(State.allocationTop);
  if (room === 0) code.localSet(WORD);
  else {
    code.localTee(WORD).with(Instr.i32Add, room).loadAt(State.allocationLimit).op(Instr.i32GtU).if();
    code.i32Const(room).callKernel("allocateInNewWindow").localSet(WORD).end();
  }
  code.i32Const(0).localGet(WORD).with(Instr.i32Add, bytes).store(State.allocationTop);
}

/** As `bump`, from the window that the AllocationSite at `site` picks. */
function bumpAtSite(code: Assembler, site: number, room: number, bytes: number): void {
  if (room !== 0) code.loadAt(site).with(Instr.i32And, AllocationSite.Tenured).localSet(WINDOW);
  code.localGet(WINDOW).load(State.allocationTop).localSet(WORD);
  if (room !== 0) {
    code.localGet(WORD).with(Instr.i32Add, room).localGet(WINDOW).load(State.allocationLimit).op(Instr.i32GtU).if();
    code.i32Const(site).i32Const(room).callKernel("refillSite").localTee(WINDOW);
    code.load(State.allocationTop).localSet(WORD).end();
  }
  code.localGet(WINDOW).localGet(WORD).with(Instr.i32Add, bytes).store(State.allocationTop);
}

export const MEMORY: Partial<Record<OpName, Emit>> = {
  Load(code, node) {
    const { storage, offset, isBigEndian } = node.field;
    if (isBigEndian) {
      loadBigEndian(code, node.field, () => pushAddress(code, node, node.inputs.length)).define();
      return;
    }
    pushAddress(code, node, node.inputs.length).access(ACCESSES[storage][0], offset);
    if (storage === "f32") code.op(Instr.f64PromoteF32);
    else if (storage === "double") code.localSet(WORD).unboxNumber(WORD, BOXED_VALUE);
    else if (storage === "boxed")
      code.localTee(WORD).localGet(WORD).with(Instr.i32And, 1).with(Instr.i32Shl, 1).op(Instr.i32Or);
    else if (storage === "mixed") {
      code.localTee(WORD).isSentinel().if(I32);
      code.localGet(WORD).access(Access.f64Load, BOXED_VALUE).callKernel("toF64Value");
      code.else().localGet(WORD).end();
    }
    code.define();
  },
  Store(code, node) {
    const { storage, offset } = node.field;
    if (storage === "double") {
      storeDouble(code, node);
      return;
    }
    const last = node.inputs.length - 1;
    if (node.field.isBigEndian) {
      storeBigEndian(
        code,
        node.field,
        () => pushAddress(code, node, last),
        () => code.input(last),
      );
      return;
    }
    const comparesFirst = node.value === 1 && node.field.seldomChanges;
    if (comparesFirst) pushAddress(code, node, last).load(offset).input(last).op(Instr.i32Ne).if();
    pushAddress(code, node, last).input(last);
    if (storage === "f32") code.op(Instr.f32DemoteF64);
    code.access(ACCESSES[storage][1], offset);
    if (node.value === 1) emitBarrier(code, node);
    if (comparesFirst) code.end();
  },
  Allocate(code, node) {
    const { allocation } = node;
    if (allocation.site) bumpAtSite(code, allocation.site.address, node.value, totalBytes(allocation));
    else bump(code, node.value, totalBytes(allocation));
    let box = allocation.bytes;
    allocation.fields.forEach(({ storage, offset }, index) => {
      if (storage !== "double")
        code
          .localGet(WORD)
          .input(index)
          .access(ACCESSES[storage][1], offset - POINTER_BIAS);
      else {
        code.localGet(WORD).i32Const(Shapes.HeapNumber).store(box);
        code
          .localGet(WORD)
          .input(index)
          .access(Access.f64Store, box + HeapNumber.value - POINTER_BIAS);
        code
          .localGet(WORD)
          .localGet(WORD)
          .with(Instr.i32Add, box - POINTER_BIAS - BOX_BIAS);
        code.store(offset - POINTER_BIAS);
        box += HeapNumber.SIZE;
      }
    });
    code.localGet(WORD).with(Instr.i32Sub, POINTER_BIAS).define();
  },
};
