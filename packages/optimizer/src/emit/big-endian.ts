/** Numbers whose most significant byte comes first, as a DataView mostly has them. */

import { Access, Instr } from "@flatplane/wasm";
import type { Field } from "../hir/memory.ts";
import { type Assembler, LONG, WORD } from "./assembler.ts";

type Push = () => unknown;

/** Reverses the bytes of the word on the stack. */
function swap(code: Assembler): Assembler {
  code.localTee(WORD).with(Instr.i32Rotl, 8).with(Instr.i32And, 0x00ff00ff);
  return code.localGet(WORD).with(Instr.i32Rotr, 8).with(Instr.i32And, ~0x00ff00ff).op(Instr.i32Or);
}

export function loadBigEndian(code: Assembler, { storage, offset }: Field, pushAddress: Push): Assembler {
  pushAddress();
  if (storage === "i16" || storage === "u16") {
    return swap(code.access(Access.i32Load16U, offset)).with(storage === "i16" ? Instr.i32ShrS : Instr.i32ShrU, 16);
  }
  swap(code.load(offset));
  if (storage === "f32") return code.op(Instr.f32ReinterpretI32).op(Instr.f64PromoteF32);
  if (storage !== "f64") return code;
  code.op(Instr.i64ExtendI32U).i64Const(32n).op(Instr.i64Shl);
  pushAddress();
  return swap(code.load(offset + 4))
    .op(Instr.i64ExtendI32U)
    .op(Instr.i64Or)
    .op(Instr.f64ReinterpretI64);
}

export function storeBigEndian(code: Assembler, { storage, offset }: Field, pushAddress: Push, pushValue: Push): void {
  pushAddress();
  pushValue();
  if (storage === "i16" || storage === "u16") swap(code).with(Instr.i32ShrU, 16).access(Access.i32Store16, offset);
  else if (storage === "f32") swap(code.op(Instr.f32DemoteF64).op(Instr.i32ReinterpretF32)).store(offset);
  else if (storage !== "f64") swap(code).store(offset);
  else {
    swap(code.op(Instr.i64ReinterpretF64).localTee(LONG).op(Instr.i32WrapI64)).store(offset + 4);
    pushAddress();
    swap(code.localGet(LONG).i64Const(32n).op(Instr.i64ShrU).op(Instr.i32WrapI64)).store(offset);
  }
}
