import { At } from "@flatplane/bytecode";
import { store, storeItem } from "@flatplane/heap/kernel";
import { store32 } from "@flatplane/kernel-compiler/machine";
import { type Field, Frame, Realm, State, UNDEFINED } from "@flatplane/layout";
import { currentRealm, hasTypeIn, libraryValue, load } from "@flatplane/layout/kernel";
import { callHost } from "../exits.ts";
import { callIntrinsic } from "../host.ts";
import {
  advance,
  complete,
  flagOperand,
  gatherRegisters,
  indexOperand,
  type Machine,
  produce,
  readRegister,
  stackTop,
} from "../machine.ts";
import { decide } from "./tests.ts";

/** @inline */
export function LdaLibrary(vm: Machine): boolean {
  return produce(vm, At.LdaLibrary.SIZE, libraryValue(indexOperand(vm, At.LdaLibrary.index)));
}

/** @inline */
export function StaLibrary(vm: Machine): boolean {
  storeItem(currentRealm(), indexOperand(vm, At.StaLibrary.index), vm.accumulator, Realm.TAIL);
  return advance(vm, At.StaLibrary.SIZE);
}

/** @inline */
export function LoadField(vm: Machine): boolean {
  return produce(vm, At.LoadField.SIZE, load(vm.accumulator, flagOperand(vm, At.LoadField.offset) as Field));
}

/** @inline */
export function StoreField(vm: Machine): boolean {
  store(readRegister(vm, At.StoreField.object), flagOperand(vm, At.StoreField.offset) as Field, vm.accumulator);
  return advance(vm, At.StoreField.SIZE);
}

/** @inline */
export function TestType(vm: Machine): boolean {
  const first = flagOperand(vm, At.TestType.first);
  return decide(vm, At.TestType.SIZE, hasTypeIn(vm.accumulator, first, flagOperand(vm, At.TestType.last)));
}

/** @inline */
export function CallIntrinsic(vm: Machine): boolean {
  const values = stackTop(vm);
  const size = gatherRegisters(vm, At.CallIntrinsic.SIZE, values);
  // For the few intrinsics that walk the stack.
  store32(State.frame, 0, vm.frame);
  return complete(vm, size, callIntrinsic(indexOperand(vm, At.CallIntrinsic.index), values));
}

/** @inline */
export function CallHost(vm: Machine): boolean {
  const values = stackTop(vm);
  const size = gatherRegisters(vm, At.CallHost.SIZE, values);
  store32(vm.frame, Frame.pc, vm.pc + size);
  const count = flagOperand(vm, At.CallHost.values);
  // Nothing may keep a pointer in a local while objects move.
  vm.accumulator = UNDEFINED;
  return complete(vm, size, callHost(vm.frame, vm.room, indexOperand(vm, At.CallHost.index), values, count));
}
