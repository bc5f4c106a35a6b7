import { At } from "@flatplane/bytecode";
import { store, storeItem } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { Cell, Environment, HOLE, Library, type Value } from "@flatplane/layout";
import { callLibrary, isSentinel, load, loadItem } from "@flatplane/layout/kernel";
import { getGlobal, setGlobal, tryGetGlobal, trySetGlobal } from "@flatplane/objects/kernel";
import { cloneEnvironment, createEnvironment } from "../closures.ts";
import {
  advance,
  complete,
  constantOperand,
  countOperand,
  flagOperand,
  indexOperand,
  type Machine,
  produce,
  readRegister,
  siteOperand,
  stop,
} from "../machine.ts";

/** The three slot instructions begin with the same operands. @inline */
function environmentOperand(vm: Machine): Value {
  let environment = readRegister(vm, At.LdaSlot.environment);
  for (let depth = countOperand(vm, At.LdaSlot.depth); depth !== 0; depth--) {
    environment = load(environment, Environment.parent);
  }
  return environment;
}

/** @inline */
function readSlot(vm: Machine): Value {
  return loadItem(environmentOperand(vm), indexOperand(vm, At.LdaSlot.index), Environment.TAIL);
}

export function throwUninitialized(name: Value): Value {
  return callLibrary(Library.ThrowUninitialized, name);
}

/** @inline */
export function LdaSlot(vm: Machine): boolean {
  return produce(vm, At.LdaSlot.SIZE, readSlot(vm));
}

/** @inline */
export function LdaLexicalSlot(vm: Machine): boolean {
  const value = readSlot(vm);
  if (value !== HOLE) return produce(vm, At.LdaLexicalSlot.SIZE, value);
  return stop(vm, At.LdaLexicalSlot.SIZE, throwUninitialized(constantOperand(vm, At.LdaLexicalSlot.name)));
}

/** @inline */
export function StaSlot(vm: Machine): boolean {
  storeItem(environmentOperand(vm), indexOperand(vm, At.StaSlot.index), vm.accumulator, Environment.TAIL);
  return advance(vm, At.StaSlot.SIZE);
}

/** @inline */
export function CreateEnvironment(vm: Machine): boolean {
  const parent = readRegister(vm, At.CreateEnvironment.parent);
  const size = indexOperand(vm, At.CreateEnvironment.size);
  const holes = indexOperand(vm, At.CreateEnvironment.holes);
  return complete(vm, At.CreateEnvironment.SIZE, createEnvironment(parent, size, holes));
}

/** @inline */
export function CloneEnvironment(vm: Machine): boolean {
  return complete(vm, At.CloneEnvironment.SIZE, cloneEnvironment(readRegister(vm, At.CloneEnvironment.environment)));
}

/** @inline */
export function LdaCell(vm: Machine): boolean {
  return produce(vm, At.LdaCell.SIZE, load(vm.accumulator, Cell.value));
}

/** @inline */
export function StaCell(vm: Machine): boolean {
  store(readRegister(vm, At.StaCell.cell), Cell.value, vm.accumulator);
  return advance(vm, At.StaCell.SIZE);
}

/** @inline */
export function ThrowIfHole(vm: Machine): boolean {
  if (vm.accumulator !== HOLE) return advance(vm, At.ThrowIfHole.SIZE);
  return stop(vm, At.ThrowIfHole.SIZE, throwUninitialized(constantOperand(vm, At.ThrowIfHole.name)));
}

/** @inline */
function loadGlobal(vm: Machine, orUndefined: boolean): boolean {
  const cached = tryGetGlobal(siteOperand(vm, At.LdaGlobal.slot));
  if (!isSentinel(cached)) return produce(vm, At.LdaGlobal.SIZE, cached);
  const name = constantOperand(vm, At.LdaGlobal.name);
  const slot: i32 = indexOperand(vm, At.LdaGlobal.slot);
  return complete(vm, At.LdaGlobal.SIZE, getGlobal(name, vm.feedback, slot, orUndefined));
}

/** @inline */
export function LdaGlobal(vm: Machine): boolean {
  return loadGlobal(vm, false);
}

/** @inline */
export function LdaGlobalOrUndefined(vm: Machine): boolean {
  return loadGlobal(vm, true);
}

/** @inline */
export function StaGlobal(vm: Machine): boolean {
  if (trySetGlobal(vm.accumulator, siteOperand(vm, At.StaGlobal.slot))) return advance(vm, At.StaGlobal.SIZE);
  const name = constantOperand(vm, At.StaGlobal.name);
  const slot = indexOperand(vm, At.StaGlobal.slot);
  const strict = flagOperand(vm, At.StaGlobal.strict) !== 0;
  return complete(vm, At.StaGlobal.SIZE, setGlobal(name, vm.accumulator, vm.feedback, slot, strict));
}
