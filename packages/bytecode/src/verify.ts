/** Checks the promises that the opcode table makes of every function. The interpreter itself checks nothing. */

import { type Bytecode, type Constant, FunctionFlag } from "./compiled.ts";
import { decode, type Instruction, OPCODE_LAYOUTS, type OperandLayout } from "./decode.ts";
import { MAX_REGISTERS, Op, Register } from "./opcodes.ts";
import { RUNTIME_FUNCTIONS } from "./runtime-functions.ts";

export class VerifyError extends Error {
  override readonly name = "VerifyError";
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(`Invalid bytecode at offset ${offset}: ${message}`);
    this.offset = offset;
  }
}

const CONSTANT_KINDS: Readonly<Record<string, readonly string[]>> = {
  name: ["string"],
  code: ["function"],
  keys: ["keys"],
  elements: ["elements"],
  value: ["number", "bigint", "string", "scope"],
};

/** What is known of the accumulator where an instruction starts. Paths meet at the greater. */
const Accumulator = { Unreached: 0, Set: 1, Unset: 2 } as const;

function kindOf(constant: Constant | undefined): string {
  return typeof constant === "object" ? constant.kind : typeof constant;
}

function checkOperand(at: Instruction, operand: OperandLayout, bytecode: Bytecode): string | false {
  const { registerCount, constants, feedbackWords } = bytecode;
  const value = at.read(operand);
  switch (operand.kind) {
    case "register":
    case "registerOut":
    case "registerInOut":
      return value >= registerCount && `register ${value} is outside of the frame`;
    case "registerList":
      return at.list().some((register) => register >= registerCount) && "a listed register is outside of the frame";
    case "constant":
      return (
        !CONSTANT_KINDS[operand.name].includes(kindOf(constants[value])) && `constant ${value} is of the wrong kind`
      );
    case "feedback":
      return value + at.layout.feedbackWords > feedbackWords && `slot ${value} is outside of the feedback`;
    default:
      return false;
  }
}

function checkInstruction(at: Instruction, bytecode: Bytecode): string | false {
  const { op } = at;
  const { flags } = bytecode;
  for (const operand of at.layout.operands) {
    const fault = checkOperand(at, operand, bytecode);
    if (fault) return fault;
  }
  const isRestricted =
    op >= Op.LdaLibrary || (op === Op.CallLibrary && at.operand("index") >= RUNTIME_FUNCTIONS.length);
  if (isRestricted && !(flags & FunctionFlag.Native)) return "only the library may do this";
  if (op === Op.CreateArguments || op === Op.CreateRest) {
    return !(flags & FunctionFlag.KeepsArguments) && "the function does not keep its arguments";
  }
  if (op === Op.SuspendGenerator || op === Op.ResumeGenerator) {
    return at.operand("count") > bytecode.registerCount && "it copies more registers than the frame has";
  }
  if (op !== Op.CreateObject) return false;
  const { keys } = bytecode.constants[at.operand("keys")] as { keys: readonly string[] };
  return (
    (keys.length !== at.listLength || new Set(keys).size < keys.length) && "it needs one distinct key for each value"
  );
}

/** Checks each instruction alone. Returns which offsets start one, and where the loop of each header ends. */
function scan(bytecode: Bytecode): { starts: Uint8Array; loopEnds: Map<number, number> } {
  const { code } = bytecode;
  const starts = new Uint8Array(code.length + 1);
  const loopEnds = new Map<number, number>();
  const at = decode(new Uint8Array(code));
  for (let offset = 0; offset < code.length; offset = at.next) {
    if (code[offset] >= OPCODE_LAYOUTS.length) throw new VerifyError(`there is no opcode ${code[offset]}`, offset);
    if (at.seek(offset).next > code.length) throw new VerifyError("the instruction is cut short", offset);
    const fault = checkInstruction(at, bytecode);
    if (fault) throw new VerifyError(`${at.name}: ${fault}`, offset);
    starts[offset] = 1;
    if (at.op !== Op.JumpLoop) continue;
    const header = at.operand("target");
    if (header > offset || !starts[header]) throw new VerifyError("JumpLoop must lead back to an instruction", offset);
    if (loopEnds.has(header)) throw new VerifyError("a loop has two JumpLoops", offset);
    loopEnds.set(header, at.next);
  }
  return { starts, loopEnds };
}

/** Throws a VerifyError for the first promise that is broken. */
export function verify(bytecode: Bytecode): void {
  const { code, handlers, parameterCount, registerCount } = bytecode;
  if (registerCount > MAX_REGISTERS || registerCount < Register.firstParameter + parameterCount) {
    throw new VerifyError("the frame has an impossible size", 0);
  }
  const { starts, loopEnds } = scan(bytecode);
  const states = new Uint8Array(code.length + 1);
  /** For each target, the earliest place that leads to it. */
  const earliestSources = new Map<number, number>();
  const addEdge = (source: number, target: number, state: number): void => {
    if (target <= source || !starts[target])
      throw new VerifyError("control must go forward, to an instruction", source);
    states[target] = Math.max(states[target], state);
    earliestSources.set(target, Math.min(source, earliestSources.get(target) ?? source));
  };
  for (let index = 0; index < handlers.length; index += 3) {
    const [start, end, target] = handlers.slice(index, index + 3);
    if (!starts[start] || !starts[end] || end > target) throw new VerifyError("a handler has a bad range", start);
    addEdge(start, target, Accumulator.Set);
  }

  const openLoops: number[] = [];
  const innermostHeader = (): number => openLoops.at(-1) ?? 0;
  let switchCases = 0;
  states[0] = Accumulator.Unset;
  for (const at = decode(code); !at.done; at.advance()) {
    const { offset, layout, op } = at;
    if ((earliestSources.get(offset) ?? offset) < innermostHeader())
      throw new VerifyError("a loop is entered past its header", offset);
    if (loopEnds.has(offset)) openLoops.push(offset);
    let state: number = loopEnds.has(offset) ? Accumulator.Unset : states[offset];
    if (layout.readsAccumulator && state === Accumulator.Unset)
      throw new VerifyError(`${at.name} reads a dead accumulator`, offset);
    if (layout.writesAccumulator) state = Accumulator.Set;

    const isCase = switchCases > 0;
    if (isCase && op !== Op.Jump) throw new VerifyError("a Switch must be followed by its jumps", offset);
    switchCases = op === Op.Switch ? at.operand("count") : switchCases - (isCase ? 1 : 0);
    if (op === Op.JumpLoop) {
      if (openLoops.pop() !== at.operand("target")) throw new VerifyError("loops overlap", offset);
    } else if (layout.byName.target) addEdge(offset, at.operand("target"), state);
    if (isCase || !layout.ends) states[at.next] = Math.max(states[at.next], state);
  }
  if (states[code.length] !== Accumulator.Unreached) throw new VerifyError("control runs off the end", code.length);
}
