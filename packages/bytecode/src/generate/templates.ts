import type { TemplateLiteral } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { loadConstantArray } from "./arrays.ts";
import type { Emitter } from "./emitter.ts";
import { emitValue } from "./expressions.ts";

export function emitTemplate(out: Emitter, { quasis, expressions }: TemplateLiteral): void {
  const prefix = out.temporary();
  const head = quasis[0].value.cooked;
  if (head !== "" || expressions.length === 0) out.loadPrimitive(head);
  for (let index = 0; index < expressions.length; index++) {
    const hasPrefix = index > 0 || head !== "";
    if (hasPrefix) out.store(prefix);
    emitValue(out, expressions[index]);
    out.mark(expressions[index].start);
    out.emit(Op.ToString);
    if (hasPrefix) out.emit(Op.Add, prefix);
    const text = quasis[index + 1].value.cooked;
    if (text === "") continue;
    out.store(prefix);
    out.loadPrimitive(text);
    out.emit(Op.Add, prefix);
  }
}

/** https://tc39.es/ecma262/#sec-gettemplateobject */
export function emitTemplateObject(out: Emitter, { quasis }: TemplateLiteral): void {
  const end = new Label();
  out.emit(Op.LdaSiteCell);
  const cell = out.save();
  out.emit(Op.LdaCell);
  out.jump(Op.JumpIfNotUndefined, end);
  loadConstantArray(
    out,
    quasis.map(({ value }) => value.cooked ?? undefined),
  );
  const cooked = out.save();
  loadConstantArray(
    out,
    quasis.map(({ value }) => value.raw),
  );
  out.callRuntime(Runtime.GetTemplateObject, cooked, out.save());
  out.emit(Op.StaCell, cell);
  out.bind(end);
  out.top = cell;
}
