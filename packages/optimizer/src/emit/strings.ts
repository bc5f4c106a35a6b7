import { CHARACTER_STRING_BYTES, CHARACTER_STRINGS, Latin1String, Shapes } from "@flatplane/layout";
import { Access, I32, Instr } from "@flatplane/wasm";
import type { OpName } from "../hir/ops.ts";
import { type Emit, WORD } from "./assembler.ts";

const LAST_LATIN1 = 0xff;

export const STRINGS: Partial<Record<OpName, Emit>> = {
  CodeUnit(code, node) {
    code.input(0).loadShape().localTee(WORD).with(Instr.i32Eq, Shapes.Latin1String);
    code.localGet(WORD).with(Instr.i32Eq, Shapes.InternedLatin1).op(Instr.i32Or).if();
    code.input(0).input(1).op(Instr.i32Add).access(Access.i32Load8U, Latin1String.TAIL).define();
    code.else().input(0).input(1).callKernel("codeUnitOfAnyString").define();
    code.failIf(() => code.value(node).with(Instr.i32LtS, 0)).end();
  },
  Character(code) {
    code.input(0).with(Instr.i32LeU, LAST_LATIN1).if(I32);
    code.input(0).with(Instr.i32Mul, CHARACTER_STRING_BYTES).with(Instr.i32Add, CHARACTER_STRINGS);
    code.else().input(0).callKernel("characterString").end().define();
  },
};
