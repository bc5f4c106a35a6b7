/** Runs of property accesses and calls, such as `a.b(c)[d]`. They are walked with a loop, as they may be very long. */

import type { CallExpression, Expression, MemberExpression, Super, TaggedTemplateExpression } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { FunctionFlag } from "../compiled.ts";
import { Op } from "../opcodes.ts";
import { ArgumentsUse } from "../scopes/plan.ts";
import { RESUMABLE } from "../syntax.ts";
import { emitCall, emitPossibleEval, emitSuperCall } from "./calls.ts";
import { loadDynamic } from "./dynamic-names.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { operand } from "./expressions.ts";
import { emitLibraryCall } from "./library.ts";
import { emitGet, emitGetSuper } from "./members.ts";
import { resolve, thisOperand } from "./variables.ts";

type Link = MemberExpression | CallExpression | TaggedTemplateExpression;

/** Whether a function gets by without an arguments object, as it only reads the length. */
export function onlyCountsArguments({ plan }: Emitter): boolean {
  return plan.argumentsUse === ArgumentsUse.Length && !(plan.flags & RESUMABLE);
}

/** Leaves the value in the accumulator. If the last link is a member, returns the register of its object. */
export function emitChain(out: Emitter, node: Expression): number {
  const spine = out.unit.spine as Link[];
  const bottom = spine.length;
  let base: Expression | Super = node;
  for (;;) {
    const link: Expression | Super = base;
    if (link.type === "MemberExpression") base = link.object;
    else if (link.type === "CallExpression") base = link.callee;
    else if (link.type === "TaggedTemplateExpression") base = link.tag;
    else break;
    spine.push(link);
  }

  const { top } = out;
  const first = spine.pop() as Link;
  let receiver = emitFirstLink(out, base, first, spine.length > bottom ? spine[spine.length - 1].end : first.end);
  while (spine.length > bottom) {
    const link = spine.pop() as Link;
    // Only a receiver outlives its link.
    out.top = receiver >= top && link.type !== "MemberExpression" ? receiver + 1 : top;
    receiver = emitLink(out, link, out.save(), receiver);
  }
  return receiver;
}

/** `subject` holds the value so far. Returns the receiver for a call of the result. */
function emitLink(out: Emitter, link: Link, subject: number, receiver: number): number {
  if (link.type !== "TaggedTemplateExpression" && link.optional) skipIfNullish(out, subject);
  if (link.type !== "MemberExpression") {
    emitCall(out, link, subject, receiver);
    return NO_REGISTER;
  }
  emitGet(out, subject, link);
  return subject;
}

function emitFirstLink(out: Emitter, base: Expression | Super, link: Link, until: number): number {
  if (base.type === "Super") {
    if (link.type !== "MemberExpression") {
      emitSuperCall(out, link as CallExpression);
      return NO_REGISTER;
    }
    const receiver = thisOperand(out, base.start);
    emitGetSuper(out, receiver, link);
    return receiver;
  }
  if (link.type === "MemberExpression") {
    const isArguments = base.type === "Identifier" && base.name === "arguments";
    if (!isArguments || !onlyCountsArguments(out) || resolve(out, "arguments")?.scope !== out.plan.scope) {
      return emitLink(out, link, operand(out, base, until), NO_REGISTER);
    }
    out.emit(Op.LdaArgumentCount);
    return NO_REGISTER;
  }

  let receiver = NO_REGISTER;
  let callee: number;
  const variable = base.type === "Identifier" ? resolve(out, base.name) : null;
  if (base.type === "Identifier" && variable === undefined) {
    receiver = out.temporary();
    loadDynamic(out, base, false, receiver);
    callee = out.save();
  } else if (base.type === "Identifier" && variable === null && out.inherited & FunctionFlag.Native) {
    emitLibraryCall(out, base, link as CallExpression);
    return NO_REGISTER;
  } else if (base.type === "ChainExpression" && base.expression.type === "MemberExpression") {
    // Parentheses end an optional chain, but keep its receiver.
    const kept = out.savePrimitive(undefined);
    emitOptionalChain(out, undefined, () => out.move(emitChain(out, base.expression), kept));
    receiver = kept;
    callee = out.save();
  } else callee = operand(out, base, link.end);

  if (base.type === "Identifier" && base.name === "eval" && link.type === "CallExpression" && !link.optional) {
    emitPossibleEval(out, link, callee, receiver);
    return NO_REGISTER;
  }
  return emitLink(out, link, callee, receiver);
}

export function skipIfNullish(out: Emitter, subject: number): void {
  out.load(subject);
  out.jump(Op.JumpIfNullish, out.shortCircuit as Label);
}

/** Gives `fallback` if a link of what `emitLinks` generates cuts it short. */
export function emitOptionalChain(out: Emitter, fallback: unknown, emitLinks: () => void): void {
  const outer = out.shortCircuit;
  const skipped = new Label();
  const end = new Label();
  out.shortCircuit = skipped;
  emitLinks();
  out.shortCircuit = outer;
  out.jump(Op.Jump, end);
  out.bind(skipped);
  out.loadPrimitive(fallback);
  out.bind(end);
}
