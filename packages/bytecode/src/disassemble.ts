import type { Bytecode, Constant, FunctionCode } from "./compiled.ts";
import { decode, type Instruction, type OperandLayout } from "./decode.ts";
import { Op, Register, TYPE_NAMES } from "./opcodes.ts";
import { RUNTIME_FUNCTIONS } from "./runtime-functions.ts";

const FIXED_REGISTER_NAMES = ["<callee>", "<environment>", "<new.target>", "<this>"];
const MAX_CONSTANT_LENGTH = 60;

function registerName(register: number, { parameterCount }: Bytecode): string {
  const index = register - Register.firstParameter;
  if (index < 0) return FIXED_REGISTER_NAMES[register];
  return index < parameterCount ? `a${index}` : `r${index - parameterCount}`;
}

function primitiveText(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
}

function constantText(constant: Constant): string {
  if (typeof constant !== "object") return primitiveText(constant);
  if (constant.kind === "function") return `<function ${constant.function.name || "(anonymous)"}>`;
  if (constant.kind === "keys") return `{${constant.keys.join(", ")}}`;
  if (constant.kind === "scope") return "<scope>";
  return `[${constant.elements.slice(0, MAX_CONSTANT_LENGTH).map(primitiveText).join(", ")}]`;
}

function operandText(at: Instruction, operand: OperandLayout, bytecode: Bytecode): string {
  const value = at.read(operand);
  switch (operand.kind) {
    case "register":
    case "registerOut":
    case "registerInOut":
      return registerName(value, bytecode);
    case "registerList":
      return `(${at
        .list()
        .map((register) => registerName(register, bytecode))
        .join(", ")})`;
    case "constant": {
      const text = constantText(bytecode.constants[value]);
      return text.length > MAX_CONSTANT_LENGTH ? `${text.slice(0, MAX_CONSTANT_LENGTH)}…` : text;
    }
    case "feedback":
      return `[${value}]`;
    case "jump":
      return `@${value}`;
    case "integer":
      return String(value);
    default:
      if (at.op === Op.TestTypeOf) return TYPE_NAMES[value];
      return (at.op === Op.CallLibrary && RUNTIME_FUNCTIONS[value]) || `${operand.name}:${value}`;
  }
}

export function formatInstruction(at: Instruction, bytecode: Bytecode): string {
  const operands = at.layout.operands.map((operand) => operandText(at, operand, bytecode));
  return `${at.name} ${operands.join(", ")}`.trimEnd();
}

/** A listing of one function, without those inside it. */
export function disassemble({ name, bytecode }: Pick<FunctionCode, "name" | "bytecode">): string {
  const title = `function ${name || "(anonymous)"}`;
  if (bytecode === undefined) return `${title}: not compiled yet`;
  const { code, parameterCount, registerCount, feedbackWords, handlers } = bytecode;
  const locals = registerCount - parameterCount - Register.firstParameter;
  const lines = [
    `${title}: ${code.length} bytes, ${parameterCount} parameters, ${locals} registers, ${feedbackWords} feedback words`,
  ];
  for (const at = decode(code); !at.done; at.advance()) {
    lines.push(`${String(at.offset).padStart(6)}  ${formatInstruction(at, bytecode)}`);
  }
  for (let index = 0; index < handlers.length; index += 3) {
    lines.push(`  try @${handlers[index]} to @${handlers[index + 1]}, catch @${handlers[index + 2]}`);
  }
  return lines.join("\n");
}
