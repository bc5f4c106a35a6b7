import { At } from "@flatplane/bytecode";
import { load32 } from "@flatplane/kernel-compiler/machine";
import { Frame } from "@flatplane/layout";
import { smi } from "@flatplane/layout/kernel";
import { createArrayLiteral, createConstantArray, createObjectLiteral } from "@flatplane/objects/kernel";
import { createArgumentsOf, createRestOf } from "../calls/arguments.ts";
import { createClosureAt, siteCell } from "../closures.ts";
import {
  complete,
  constantOperand,
  countOperand,
  flagOperand,
  gatherRegisters,
  indexOperand,
  type Machine,
  produce,
  readRegister,
  stackTop,
} from "../machine.ts";

/** @inline */
export function CreateClosure(vm: Machine): boolean {
  const info = constantOperand(vm, At.CreateClosure.code);
  const environment = readRegister(vm, At.CreateClosure.environment);
  const slot = indexOperand(vm, At.CreateClosure.slot);
  return produce(vm, At.CreateClosure.SIZE, createClosureAt(info, environment, vm.feedback, slot));
}

/** @inline */
export function CreateObject(vm: Machine): boolean {
  const values = stackTop(vm);
  const size = gatherRegisters(vm, At.CreateObject.SIZE, values);
  const keys = constantOperand(vm, At.CreateObject.keys);
  const spare = flagOperand(vm, At.CreateObject.spare);
  const slot = indexOperand(vm, At.CreateObject.slot);
  return complete(vm, size, createObjectLiteral(keys, spare, values, vm.feedback, slot));
}

/** @inline */
export function CreateArray(vm: Machine): boolean {
  const values = stackTop(vm);
  const size = gatherRegisters(vm, At.CreateArray.SIZE, values);
  const count = flagOperand(vm, At.CreateArray.values);
  return complete(vm, size, createArrayLiteral(values, count, vm.feedback, indexOperand(vm, At.CreateArray.slot)));
}

/** @inline */
export function CreateConstantArray(vm: Machine): boolean {
  const elements = constantOperand(vm, At.CreateConstantArray.elements);
  const slot = indexOperand(vm, At.CreateConstantArray.slot);
  return complete(vm, At.CreateConstantArray.SIZE, createConstantArray(elements, vm.feedback, slot));
}

/** @inline */
export function CreateArguments(vm: Machine): boolean {
  const strict = flagOperand(vm, At.CreateArguments.strict) !== 0;
  return complete(vm, At.CreateArguments.SIZE, createArgumentsOf(vm.frame, strict));
}

/** @inline */
export function CreateRest(vm: Machine): boolean {
  return complete(vm, At.CreateRest.SIZE, createRestOf(vm.frame, countOperand(vm, At.CreateRest.first)));
}

/** @inline */
export function LdaArgumentCount(vm: Machine): boolean {
  return produce(vm, At.LdaArgumentCount.SIZE, smi(load32(vm.frame, Frame.argumentCount)));
}

/** @inline */
export function LdaSiteCell(vm: Machine): boolean {
  return produce(vm, At.LdaSiteCell.SIZE, siteCell(vm.feedback, indexOperand(vm, At.LdaSiteCell.slot)));
}
