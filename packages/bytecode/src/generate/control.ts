/** Leaving statements early: `break`, `continue`, `return`, and the cleanups that they must pass through. */

import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import type { Emitter } from "./emitter.ts";

export const ControlKind = { Break: 0, Continue: 1, LabelledBreak: 2, Cleanup: 3 } as const;

/** One way out of a region: on to a target, or for a return, with the value in the accumulator. */
interface Exit {
  readonly label: Label;
  readonly target: Control | null;
}

const NO_NAMES: readonly string[] = [];

/** A link in the chain of statements around the code that is being generated. */
export class Control {
  readonly parent: Control | null;
  readonly kind: number;
  readonly names: readonly string[];
  readonly label = new Label();
  exits: Exit[] | null = null;

  /** Becomes the innermost, until `close`. */
  constructor(out: Emitter, kind: number, names = NO_NAMES) {
    this.parent = out.control;
    this.kind = kind;
    this.names = names;
    out.control = this;
  }

  /** Jumps to it arrive at the next instruction. */
  close(out: Emitter): void {
    out.control = this.parent;
    out.bind(this.label);
  }
}

export function findTarget(out: Emitter, kind: number, name: string | undefined): Control {
  let control = out.control as Control;
  for (; ; control = control.parent as Control) {
    const isKind =
      control.kind === kind ||
      (name !== undefined && kind === ControlKind.Break && control.kind === ControlKind.LabelledBreak);
    if (isKind && (name === undefined || control.names.includes(name))) return control;
  }
}

/** Where to jump on the way to a target, or to a return. Null means that the function can return at once. */
export function routeTo(out: Emitter, target: Control | null): Label | null {
  for (let control = out.control; control !== target && control !== null; control = control.parent) {
    if (control.kind !== ControlKind.Cleanup) continue;
    control.exits ??= [];
    let exit = control.exits.find((known) => known.target === target);
    if (exit === undefined) {
      exit = { label: new Label(), target };
      control.exits.push(exit);
    }
    return exit.label;
  }
  return target === null ? out.epilogue : target.label;
}

/** Goes to a target, or returns the accumulator. */
export function leave(out: Emitter, target: Control | null): void {
  if (!out.reachable) return;
  const label = routeTo(out, target);
  if (label === null) out.emit(Op.Return);
  else out.jump(Op.Jump, label);
}

/** Code whose exceptions and exits have yet to be dealt with. */
export interface Region {
  readonly start: number;
  readonly end: number;
  readonly exits: readonly Exit[];
}

export function guard(out: Emitter, emitBody: () => void): Region {
  const start = out.offset;
  const control = new Control(out, ControlKind.Cleanup);
  emitBody();
  control.close(out);
  return { start, end: out.offset, exits: control.exits ?? [] };
}

/** Gives each exit its own copy of a short cleanup. Control must not fall into this. */
export function emitExits(out: Emitter, { exits }: Region, emitCleanup: () => void): void {
  const { top } = out;
  for (const { label, target } of exits) {
    out.bind(label);
    if (target === null) out.save();
    emitCleanup();
    if (target === null) out.load(top);
    leave(out, target);
    out.top = top;
  }
}

/**
 * Runs one copy of a finalizer however a region ends, including by falling into this, and then goes on that way.
 * The finalizer gets the register of a token, which is zero for an exception.
 */
export function emitFinally(out: Emitter, { start, end, exits }: Region, emitFinalizer: (token: number) => void): void {
  const token = out.temporary();
  const value = out.temporary();
  const finalizer = new Label();
  const setToken = (number: number): void => {
    out.emit(Op.LdaSmi, number);
    out.store(token);
  };
  const completes = out.reachable;
  setToken(exits.length + 1);
  out.jump(Op.Jump, finalizer);
  for (const [index, { label, target }] of exits.entries()) {
    out.bind(label);
    if (target === null) out.store(value);
    setToken(index + 1);
    out.jump(Op.Jump, finalizer);
  }
  out.bindHandler(start, end);
  out.store(value);
  setToken(0);

  out.bind(finalizer);
  emitFinalizer(token);
  out.load(token);
  const table = out.openSwitch(1, exits.length + (completes ? 1 : 0));
  out.load(value);
  out.emit(Op.Rethrow);
  for (const [index, { target }] of exits.entries()) {
    out.bindCase(table, index);
    if (target === null) out.load(value);
    leave(out, target);
  }
  if (completes) out.bindCase(table, exits.length);
  out.top = token;
}

/** The handler starts with the exception in the accumulator. */
export function emitTryCatch(out: Emitter, emitBody: () => void, emitHandler: () => void): void {
  const { offset: start, top } = out;
  const after = new Label();
  emitBody();
  const end = out.offset;
  out.jump(Op.Jump, after);
  out.top = top;
  out.bindHandler(start, end);
  emitHandler();
  out.top = top;
  out.bind(after);
}
