import { Atomic } from "./atomic-instructions.ts";
import type { FunctionBuilder } from "./function-builder.ts";
import { Access, Instr } from "./instructions.ts";
import type { ModuleBuilder } from "./module-builder.ts";
import { F32, F64, I32, I64, V128, VOID } from "./types.ts";
import { Lane, LaneAccess, Simd } from "./vector-instructions.ts";

const TYPE_NAMES: Record<number, string> = { [I32]: "i32", [I64]: "i64", [F32]: "f32", [F64]: "f64", [V128]: "v128" };

/** Each letter is an immediate: see `readImmediate`. */
type Format = readonly [name: string, immediates: string];

const WITH_IMMEDIATES: Record<number, Format> = {
  2: ["block", "t"],
  3: ["loop", "t"],
  4: ["if", "t"],
  5: ["else", ""],
  11: ["end", ""],
  12: ["br", "u"],
  13: ["br_if", "u"],
  14: ["br_table", "*u"],
  16: ["call", "c"],
  17: ["call_indirect", "uu"],
  18: ["return_call", "c"],
  32: ["local.get", "u"],
  33: ["local.set", "u"],
  34: ["local.tee", "u"],
  35: ["global.get", "u"],
  36: ["global.set", "u"],
  63: ["memory.size", "_"],
  64: ["memory.grow", "_"],
  65: ["i32.const", "s"],
  66: ["i64.const", "s"],
  67: ["f32.const", "f"],
  68: ["f64.const", "d"],
  64522: ["memory.copy", "__"],
  64523: ["memory.fill", "_"],
  64780: ["v128.const", "b".repeat(16)],
  64781: ["i8x16.shuffle", "b".repeat(16)],
};

/** From `i32TruncSatF64S` to `i32.trunc_sat_f64_s`. */
function textName(name: string): string {
  const words = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return words.replace("_", ".").replace("atomic_", "atomic.");
}

function formats(): Map<number, Format> {
  const all = new Map(Object.entries(WITH_IMMEDIATES).map(([code, format]) => [Number(code), format]));
  const tables = [
    [Instr, ""],
    [Simd, ""],
    [Access, "_o"],
    [Atomic, "_o"],
    [Lane, "b"],
    [LaneAccess, "_ob"],
  ] as const;
  for (const [table, immediates] of tables) {
    for (const [name, code] of Object.entries(table)) all.set(code & 0xffff, [textName(name), immediates]);
  }
  return all;
}

/** A function in wasm's text format, an instruction to a line. `offsets` gets where each but the first starts. */
export function printFunction(
  builder: FunctionBuilder,
  { functionNames, linkedNames }: ModuleBuilder,
  offsets: number[] = [],
): string {
  const bytes = builder.code.view();
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  const skip = (count: number): number => {
    at += count;
    return at - count;
  };

  function readInteger(signed: boolean): bigint {
    let value = 0n;
    for (let bits = 7; ; bits += 7) {
      const byte = bytes[skip(1)];
      value |= BigInt(byte & 0x7f) << BigInt(bits - 7);
      if (byte < 0x80) return signed ? BigInt.asIntN(bits, value) : value;
    }
  }

  function readImmediate(letter: string): string {
    if (letter === "b") return `${bytes[skip(1)]}`;
    if (letter === "f") return `${data.getFloat32(skip(4), true)}`;
    if (letter === "d") return `${data.getFloat64(skip(8), true)}`;
    const value = readInteger(letter === "s" || letter === "t");
    if (letter === "*") return Array.from({ length: Number(value) }, () => readImmediate("u")).join(" ");
    if (letter === "c") return `$${functionNames[Number(value)] ?? value}`;
    if (letter === "o") return value === 0n ? "" : `offset=${value}`;
    if (letter !== "t") return letter === "_" ? "" : `${value}`;
    const type = Number(value) & 0x7f;
    return value >= 0n ? `(type ${value})` : type === VOID ? "" : `(result ${TYPE_NAMES[type]})`;
  }

  const known = formats();
  const declare = (kind: string, types: readonly number[]): string =>
    types.length === 0 ? "" : ` (${kind} ${types.map((type) => TYPE_NAMES[type]).join(" ")})`;
  const { name, parameters, results, locals } = builder;
  const lines = [
    `(func $${name}${declare("param", parameters)}${declare("result", results)}${declare("local", locals)}`,
  ];
  let depth = 1;
  offsets.length = 0;
  while (at < bytes.length) {
    offsets.push(at);
    const first = bytes[skip(1)];
    const [text, immediates] = known.get(first >= 0xfc ? (first << 8) | Number(readInteger(false)) : first)!;
    if (text === "end" || text === "else") depth--;
    const words = [text, ...[...immediates].map(readImmediate).filter(Boolean)];
    const linked = text === "call_indirect" && linkedNames[Number(lines.at(-1)!.split("i32.const")[1])];
    if (linked) words.push(`;; $${linked}`);
    lines.push(`${"  ".repeat(Math.min(depth, 20))}${words.join(" ")}`);
    if (immediates === "t" || text === "else") depth++;
  }
  return `${lines.join("\n")})`;
}
