import { parse, parser } from "@flatplane/parser";
import { decode, formatInstruction, generator, verify } from "../src/index.ts";

/** Every function of a source, outermost first, compiled and verified. */
export function compileAll(source, { kind = "script", lazy = false, program = undefined, ...options } = {}) {
  const summaries = new Map();
  const tree = program ?? parse(source, { sourceType: kind === "module" ? "module" : "script", lazy, summaries });
  const functions = [generator.generateTopLevel(tree, { kind, source, ...options })];
  for (const [index, code] of functions.entries()) {
    const bytecode = code.bytecode ?? generator.generateFunction(code, { source, parser, summaries });
    verify(bytecode);
    functions[index] = { ...code, bytecode };
    for (const constant of bytecode.constants) if (constant.kind === "function") functions.push(constant.function);
  }
  return functions;
}

/** The instructions of the function named `f`, on one line, without feedback slots. */
export function listing(source, options) {
  const { bytecode } = compileAll(source, options).find(({ name }) => name === "f");
  const lines = [];
  for (const at = decode(bytecode.code); !at.done; at.advance()) {
    lines.push(formatInstruction(at, bytecode).replace(/,? \[\d+\]/, ""));
  }
  return lines.join("; ");
}
