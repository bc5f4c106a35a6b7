/** Writes the kernel's entry module: its exports, and the wrappers through which bytecode reaches kernel functions. */

import { dirname, relative } from "node:path";
import { OPCODE_NAMES } from "@flatplane/bytecode";
import type { KernelSignature } from "@flatplane/interpreter";
import type { KernelTables } from "./kernel-tables.ts";
import { generatedFile, packageFile } from "./paths.ts";

/** From a guest's value to a parameter of each annotation. */
const UNWRAP: Record<string, string> = { i32: "smiValue", f64: "numberValue" };
/** These may give RETRY. Keys go first, since interning a string makes it no longer flat. */
const PREPARE: Record<string, string> = { Key: "toKey", FlatString: "flatten" };
const WRAP: Record<string, string> = { i32: "toI32Value", f64: "toF64Value", boolean: "booleanValue" };
const GROUP_SIZE = 16;

function writeCall({ name, parameters, result }: KernelSignature, values: string[]): string {
  const lines = parameters.map((_, index) => `let value${index} = ${values[index]};`);
  for (const [annotation, prepare] of Object.entries(PREPARE)) {
    for (const [index, type] of parameters.entries()) {
      const value = `value${index}`;
      if (type === annotation)
        lines.push(`${value} = ${prepare}(${value}); if (isSentinel(${value})) return ${value};`);
    }
  }
  const passed = parameters.map((type, index) => {
    if (type === "boolean") return `value${index} === TRUE`;
    if (type === "Field") return `smiValue(value${index}) as Field`;
    return `${UNWRAP[type] ?? ""}(value${index})`;
  });
  const call = `${name}(${passed.join(", ")})`;
  const isVoid = result === "void" || result === "never";
  lines.push(isVoid ? `${call}; return UNDEFINED;` : `return ${WRAP[result] ?? ""}(${call});`);
  return lines.join(" ");
}

function writeSwitch(signatures: readonly (KernelSignature | null)[], values: string[], first = 0): string {
  const cases = signatures.map((each, index) => (each ? `case ${first + index}: { ${writeCall(each, values)} }` : ""));
  return `switch (index) {\n${cases.join("\n")}\n}\nreturn trap();`;
}

/** In groups: as one function, they would take the host nearly as long to optimize as the dispatch loop, and delay that. */
function writeIntrinsics(signatures: readonly (KernelSignature | null)[]): string {
  const onStack = Array.from({ length: 16 }, (_, index) => `loadAt(values, ${4 * index})`);
  const groups = Array.from({ length: Math.ceil(signatures.length / GROUP_SIZE) }, (_, group) => group);
  const functions = groups.map((group) => {
    const first = group * GROUP_SIZE;
    const body = writeSwitch(signatures.slice(first, first + GROUP_SIZE), onStack, first);
    return `function callIntrinsic${group}(index: i32, values: i32): Value {\n${body}\n}`;
  });
  return `${functions.join("\n")}

/** @tail */
export function callIntrinsic(index: i32, values: i32): Value {
switch (index >> ${Math.log2(GROUP_SIZE)}) {
${groups.map((group) => `case ${group}: return callIntrinsic${group}(index, values);`).join("\n")}
}
return trap();
}`;
}

/** Baseline code has a function for each handler but those that jump. */
function writeSteps(): string {
  const stepped = OPCODE_NAMES.filter((name) => !/^(Jump|Switch|Return)/.test(name));
  return stepped
    .map(
      (name) => `export function step${name}(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
return runHandler(handlers.${name}, frame, pc, accumulator, room);
}`,
    )
    .join("\n");
}

const importPath = (file: string): string => JSON.stringify(relative(dirname(generatedFile("kernel-entry.ts")), file));

export function writeKernelEntry(tables: KernelTables): string {
  const byFile = new Map<string, string[]>();
  for (const [name, { file }] of tables.functions) byFile.set(file, [...(byFile.get(file) ?? []), name]);
  const imports = [...byFile].map(([file, names]) => {
    const path = importPath(file);
    return `import { ${names} } from ${path};\nexport { ${names} } from ${path};`;
  });
  return `// @ts-nocheck
import { type i32, trap } from "@flatplane/kernel-compiler/machine";
import { type Field, TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import * as handlers from ${importPath(packageFile("interpreter", "src/kernel/handlers/index.ts"))};
import { runHandler } from ${importPath(packageFile("interpreter", "src/kernel/stepping.ts"))};
${imports.join("\n")}

${writeSteps()}

${writeIntrinsics(tables.intrinsics)}

export function callEntry(index: i32, receiver: Value, first: Value, second: Value, third: Value, count: i32): Value {
${writeSwitch(tables.entries, ["receiver", "first", "second", "third", "smi(count)"])}
}
`;
}
