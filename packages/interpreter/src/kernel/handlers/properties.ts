import { At } from "@flatplane/bytecode";
import { Shape } from "@flatplane/layout";
import { isSentinel, load, shapeOf } from "@flatplane/layout/kernel";
import {
  defineKeyed,
  defineNamed,
  getKeyed,
  getNamed,
  getNamedFromSuper,
  setKeyed,
  setNamed,
  testIn,
  testInstanceOf,
  tryGetKeyed,
  tryGetNamed,
  trySetKeyed,
  trySetNamed,
} from "@flatplane/objects/kernel";
import {
  advance,
  complete,
  constantOperand,
  flagOperand,
  indexOperand,
  type Machine,
  produce,
  readRegister,
  siteOperand,
  stop,
} from "../machine.ts";

/** @inline */
export function GetNamed(vm: Machine): boolean {
  let value = tryGetNamed(readRegister(vm, At.GetNamed.object), siteOperand(vm, At.GetNamed.slot));
  if (isSentinel(value)) {
    const object = readRegister(vm, At.GetNamed.object);
    value = getNamed(object, constantOperand(vm, At.GetNamed.name), vm.feedback, indexOperand(vm, At.GetNamed.slot));
    if (isSentinel(value)) return stop(vm, At.GetNamed.SIZE, value);
  }
  return produce(vm, At.GetNamed.SIZE, value);
}

/** @inline */
export function GetNamedFromSuper(vm: Machine): boolean {
  const receiver = readRegister(vm, At.GetNamedFromSuper.receiver);
  const name = constantOperand(vm, At.GetNamedFromSuper.name);
  const slot = indexOperand(vm, At.GetNamedFromSuper.slot);
  return complete(vm, At.GetNamedFromSuper.SIZE, getNamedFromSuper(receiver, vm.accumulator, name, vm.feedback, slot));
}

/** @inline */
export function GetKeyed(vm: Machine): boolean {
  const object = readRegister(vm, At.GetKeyed.object);
  let value = tryGetKeyed(object, vm.accumulator, siteOperand(vm, At.GetKeyed.slot));
  if (isSentinel(value)) {
    value = getKeyed(object, vm.accumulator, vm.feedback, indexOperand(vm, At.GetKeyed.slot));
    if (isSentinel(value)) return stop(vm, At.GetKeyed.SIZE, value);
  }
  return produce(vm, At.GetKeyed.SIZE, value);
}

/** @inline */
export function SetNamed(vm: Machine): boolean {
  const object = readRegister(vm, At.SetNamed.object);
  if (trySetNamed(object, vm.accumulator, siteOperand(vm, At.SetNamed.slot))) return advance(vm, At.SetNamed.SIZE);
  const name = constantOperand(vm, At.SetNamed.name);
  const slot = indexOperand(vm, At.SetNamed.slot);
  const strict = flagOperand(vm, At.SetNamed.strict) !== 0;
  return complete(vm, At.SetNamed.SIZE, setNamed(object, name, vm.accumulator, vm.feedback, slot, strict));
}

/** @inline */
export function SetKeyed(vm: Machine): boolean {
  const object = readRegister(vm, At.SetKeyed.object);
  const key = readRegister(vm, At.SetKeyed.key);
  if (trySetKeyed(object, key, vm.accumulator, siteOperand(vm, At.SetKeyed.slot))) return advance(vm, At.SetKeyed.SIZE);
  const slot = indexOperand(vm, At.SetKeyed.slot);
  const strict = flagOperand(vm, At.SetKeyed.strict) !== 0;
  return complete(vm, At.SetKeyed.SIZE, setKeyed(object, key, vm.accumulator, vm.feedback, slot, strict));
}

/** @inline */
export function DefineNamed(vm: Machine): boolean {
  const object = readRegister(vm, At.DefineNamed.object);
  if (trySetNamed(object, vm.accumulator, siteOperand(vm, At.DefineNamed.slot))) {
    return advance(vm, At.DefineNamed.SIZE);
  }
  const name = constantOperand(vm, At.DefineNamed.name);
  const slot = indexOperand(vm, At.DefineNamed.slot);
  return complete(vm, At.DefineNamed.SIZE, defineNamed(object, name, vm.accumulator, vm.feedback, slot));
}

/** @inline */
export function DefineKeyed(vm: Machine): boolean {
  const object = readRegister(vm, At.DefineKeyed.object);
  const key = readRegister(vm, At.DefineKeyed.key);
  const slot = indexOperand(vm, At.DefineKeyed.slot);
  return complete(vm, At.DefineKeyed.SIZE, defineKeyed(object, key, vm.accumulator, vm.feedback, slot));
}

/** @inline */
export function GetPrototype(vm: Machine): boolean {
  return produce(vm, At.GetPrototype.SIZE, load(shapeOf(vm.accumulator), Shape.prototype));
}

/** @inline */
export function TestInstanceOf(vm: Machine): boolean {
  const value = readRegister(vm, At.TestInstanceOf.left);
  const slot = indexOperand(vm, At.TestInstanceOf.slot);
  return complete(vm, At.TestInstanceOf.SIZE, testInstanceOf(value, vm.accumulator, vm.feedback, slot));
}

/** @inline */
export function TestIn(vm: Machine): boolean {
  const key = readRegister(vm, At.TestIn.left);
  return complete(vm, At.TestIn.SIZE, testIn(key, vm.accumulator, vm.feedback, indexOperand(vm, At.TestIn.slot)));
}
