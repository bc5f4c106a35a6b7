import { At } from "@flatplane/bytecode";
import { FALSE, HOLE, NULL, TRUE, UNDEFINED } from "@flatplane/layout";
import { smi } from "@flatplane/layout/kernel";
import {
  advance,
  constantOperand,
  integerOperand,
  type Machine,
  produce,
  readRegister,
  writeRegister,
} from "../machine.ts";

/** @inline */
export function LdaUndefined(vm: Machine): boolean {
  return produce(vm, At.LdaUndefined.SIZE, UNDEFINED);
}

/** @inline */
export function LdaNull(vm: Machine): boolean {
  return produce(vm, At.LdaNull.SIZE, NULL);
}

/** @inline */
export function LdaTrue(vm: Machine): boolean {
  return produce(vm, At.LdaTrue.SIZE, TRUE);
}

/** @inline */
export function LdaFalse(vm: Machine): boolean {
  return produce(vm, At.LdaFalse.SIZE, FALSE);
}

/** @inline */
export function LdaHole(vm: Machine): boolean {
  return produce(vm, At.LdaHole.SIZE, HOLE);
}

/** @inline */
export function LdaSmi(vm: Machine): boolean {
  return produce(vm, At.LdaSmi.SIZE, smi(integerOperand(vm, At.LdaSmi.value)));
}

/** @inline */
export function LdaConstant(vm: Machine): boolean {
  return produce(vm, At.LdaConstant.SIZE, constantOperand(vm, At.LdaConstant.value));
}

/** @inline */
export function Ldar(vm: Machine): boolean {
  vm.accumulator = readRegister(vm, At.Ldar.source);
  return advance(vm, At.Ldar.SIZE);
}

/** @inline */
export function Star(vm: Machine): boolean {
  writeRegister(vm, At.Star.destination, vm.accumulator);
  return advance(vm, At.Star.SIZE);
}

/** @inline */
export function Mov(vm: Machine): boolean {
  writeRegister(vm, At.Mov.destination, readRegister(vm, At.Mov.source));
  return advance(vm, At.Mov.SIZE);
}
