import { CHARACTER_STRING_BYTES, CHARACTER_STRINGS, ForwardString, Latin1String, Shapes } from "@flatplane/layout";
import { Access, I32, Instr } from "@flatplane/wasm";
import type { OpName } from "../hir/ops.ts";
import { type Assembler, type Emit, OTHER_WORD, WORD } from "./assembler.ts";

const LAST_LATIN1 = 0xff;

export const STRINGS: Partial<Record<OpName, Emit>> = {
  CodeUnit(code, node) {
    const done = code.block();
    const readIfLatin1 = (): void => {
      code.localGet(WORD).loadShape().localTee(OTHER_WORD).with(Instr.i32Eq, Shapes.Latin1String);
      code.localGet(OTHER_WORD).with(Instr.i32Eq, Shapes.InternedLatin1).op(Instr.i32Or).if();
      atIndex().access(Access.i32Load8U, Latin1String.TAIL).define();
      code.br(done).end();
    };
    const atIndex = (): Assembler => code.localGet(WORD).input(1).op(Instr.i32Add);
    code.input(0).localSet(WORD);
    readIfLatin1();
    code.localGet(OTHER_WORD).with(Instr.i32LeU, Shapes.Utf16String).if();
    atIndex().input(1).op(Instr.i32Add).access(Access.i32Load16U, Latin1String.TAIL).define();
    code.br(done).end();
    code.localGet(OTHER_WORD).with(Instr.i32Eq, Shapes.ForwardLatin1).if();
    code.localGet(WORD).load(ForwardString.target).localSet(WORD);
    readIfLatin1();
    code.end().input(0).input(1).callKernel("codeUnitOfAnyString").define();
    code.failIf(() => code.value(node).with(Instr.i32LtS, 0)).end(done);
  },
  Character(code) {
    code.input(0).with(Instr.i32LeU, LAST_LATIN1).if(I32);
    code.input(0).with(Instr.i32Mul, CHARACTER_STRING_BYTES).with(Instr.i32Add, CHARACTER_STRINGS);
    code.else().input(0).callKernel("characterString").end().define();
  },
};
