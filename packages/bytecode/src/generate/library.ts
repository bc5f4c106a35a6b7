/** Calls that only library code can make: of library slots, and of the macros that its linker leaves as `%Name`. */

import { type CallExpression, type Expression, type Identifier, ParseError } from "@flatplane/parser";
import { Op, Register } from "../opcodes.ts";
import { constantOf } from "./constants.ts";
import type { Emitter } from "./emitter.ts";
import { emitValue, operand, operands } from "./expressions.ts";
import { librarySlot } from "./variables.ts";

export function isHoleMacro(node: Expression): boolean {
  return node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "%Hole";
}

export function emitLibraryCall(out: Emitter, callee: Identifier, node: CallExpression): void {
  const values = node.arguments as Expression[];
  const registersFrom = (index: number): number[] => operands(out, values.slice(index), node.end);
  const register = (index: number): number => operand(out, values[index], node.end);
  const literal = (index: number): number => {
    const value = constantOf(out, values[index]);
    if (typeof value === "number") return value;
    throw new ParseError(`${callee.name} needs a constant as argument ${index + 1}`, node.start, node.end);
  };

  switch (callee.name) {
    case "%Call": {
      const target = register(0);
      if (constantOf(out, values[1]) === undefined) out.emitWithList(Op.Call, registersFrom(2), target);
      else {
        const receiver = register(1);
        out.emitWithList(Op.CallMethod, registersFrom(2), target, receiver);
      }
      break;
    }
    case "%Construct": {
      const [target, newTarget, ...list] = registersFrom(0);
      out.load(newTarget);
      out.emitWithList(Op.Construct, list, target);
      break;
    }
    case "%CallWithArray":
      out.emit(Op.CallWithArray, register(0), register(1), register(2));
      break;
    case "%ConstructWithArray": {
      const [target, newTarget, array] = registersFrom(0);
      out.load(newTarget);
      out.emit(Op.ConstructWithArray, target, array);
      break;
    }
    case "%LoadField":
      emitValue(out, values[0]);
      out.emit(Op.LoadField, literal(1));
      break;
    case "%StoreField": {
      const object = register(0);
      emitValue(out, values[2]);
      out.emit(Op.StoreField, object, literal(1));
      break;
    }
    case "%TestType":
      emitValue(out, values[0]);
      out.emit(Op.TestType, literal(1), literal(2));
      break;
    case "%CallIntrinsic":
      out.emitWithList(Op.CallIntrinsic, registersFrom(1), literal(0));
      break;
    case "%CallHost":
      out.emitWithList(Op.CallHost, registersFrom(1), literal(0));
      break;
    case "%Callee":
      out.load(Register.callee);
      break;
    case "%ArgumentCount":
      out.emit(Op.LdaArgumentCount);
      break;
    case "%Hole":
      out.emit(Op.LdaHole);
      break;
    case "%Entry":
      out.entry = literal(0);
      break;
    default:
      out.emitWithList(Op.CallLibrary, registersFrom(0), librarySlot(out, callee));
  }
}
