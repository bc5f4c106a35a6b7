/**
 * Functions that suspend. One is resumed by a call with the hole as `this` and the arguments of `ResumeArgument`, and
 * finds its way back through a Switch at its entry and another at the header of each loop on the way.
 */

import { NestingError, type YieldExpression } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { FunctionFlag } from "../compiled.ts";
import { At, Op, Register } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { leave } from "./control.ts";
import { type Emitter, ResumeArgument } from "./emitter.ts";
import { emitValue, operand } from "./expressions.ts";

const MAX_RESUME_POINTS = 0xffff;

/** How a suspension may end, besides going on with a value. */
export const Resumption = { Always: 0, MayThrow: 1, MayThrowOrReturn: 2 } as const;

function openResumeSwitch(out: Emitter, first: number, count: number): void {
  const table = out.openSwitch(first, count);
  out.resumeCases ??= [];
  for (let index = 0; index < count; index++) out.resumeCases[first + index] = { table, index };
}

function bindResumePoint(out: Emitter, point: number): void {
  const { table, index } = (out.resumeCases as NonNullable<Emitter["resumeCases"]>)[point];
  out.bindCase(table, index);
}

/** The first thing in a function that suspends. */
export function emitResumeDispatch(out: Emitter, count: number): void {
  if (count > MAX_RESUME_POINTS)
    throw new NestingError(out.plan.range.start, "A function has too many awaits and yields");
  const firstCall = new Label();
  out.generator = out.temporary();
  // It is undefined whenever the frame is saved, so restoring the frame ends the search.
  out.resumeTarget = out.temporary();
  out.load(Register.receiver);
  out.jump(Op.JumpIfNotHole, firstCall);
  out.load(ResumeArgument.point);
  out.store(out.resumeTarget);
  openResumeSwitch(out, 0, count);
  out.emit(Op.Throw);
  out.bind(firstCall);
}

/** Calls one of the runtime functions that make the object to keep the frame in. */
export function createGenerator(out: Emitter, create: number): void {
  if (out.reachable) out.frameSizeOperand = out.offset + At.LdaSmi.value;
  out.emit(Op.LdaSmi, 0);
  // No new register may hold the size: an async function's variables come next, and count on starting as undefined.
  out.store(out.generator);
  out.callRuntime(create, Register.callee, out.generator);
  out.store(out.generator);
}

/** The start of a loop, and the end of the resume points that are set aside for it. */
export interface LoopHeader {
  readonly offset: number;
  readonly resumePointsEnd: number;
}

export function openLoop(out: Emitter, resumePoints: number): LoopHeader {
  const first = out.nextResumePoint;
  const isEntered = out.reachable;
  if (isEntered) for (let index = 0; index < resumePoints; index++) bindResumePoint(out, first + index);
  const offset = out.openLoop();
  if (isEntered && resumePoints > 0) {
    out.load(out.resumeTarget);
    openResumeSwitch(out, first, resumePoints);
  }
  return { offset, resumePointsEnd: first + resumePoints };
}

export function closeLoop(out: Emitter, header: LoopHeader): void {
  out.closeLoop(header.offset);
  out.nextResumePoint = header.resumePointsEnd;
}

/** Returns the accumulator to the caller, and later goes on with the value that is sent in. */
export function suspend(out: Emitter, resumption: number): void {
  if (!out.reachable) return;
  const point = out.nextResumePoint++;
  const count = out.top;
  out.savedRegisters = Math.max(out.savedRegisters, count);
  out.emit(Op.SuspendGenerator, out.generator, count, point);
  out.emit(Op.Return);
  bindResumePoint(out, point);
  if (resumption !== Resumption.Always) {
    const normal = new Label();
    const returns = new Label();
    const value = out.temporary();
    out.load(ResumeArgument.mode);
    out.jump(Op.JumpIfUndefined, normal);
    out.move(ResumeArgument.value, value);
    out.emit(Op.ResumeGenerator, ResumeArgument.generator, count);
    if (resumption === Resumption.MayThrowOrReturn) out.jump(Op.JumpIfFalsy, returns);
    out.load(value);
    out.emit(Op.Rethrow);
    out.bind(returns);
    out.load(value);
    leave(out, null);
    out.bind(normal);
    out.top = count;
  }
  out.load(ResumeArgument.value);
  out.emit(Op.ResumeGenerator, ResumeArgument.generator, count);
}

export function emitAwait(out: Emitter, value: number, position: number): void {
  const inGenerator = out.plan.flags & FunctionFlag.Generator;
  out.mark(position);
  out.callRuntime(inGenerator ? Runtime.AsyncGeneratorAwait : Runtime.AsyncFunctionAwait, out.generator, value);
  suspend(out, Resumption.MayThrow);
}

/** The library runs the whole of a `yield*`, and resumes the function when that is over. */
export function emitYield(out: Emitter, { argument, delegate, start }: YieldExpression): void {
  const isAsync = out.plan.flags & FunctionFlag.Async;
  if (isAsync || delegate) {
    const { top } = out;
    const value = argument ? operand(out, argument, 0) : out.savePrimitive(undefined);
    const delegating = isAsync ? Runtime.AsyncGeneratorDelegate : Runtime.GeneratorDelegate;
    if (argument) out.blame(start, argument);
    out.callRuntime(delegate ? delegating : Runtime.AsyncGeneratorYield, out.generator, value);
    out.top = top;
  } else if (argument) emitValue(out, argument);
  else out.emit(Op.LdaUndefined);
  suspend(out, Resumption.MayThrowOrReturn);
}
