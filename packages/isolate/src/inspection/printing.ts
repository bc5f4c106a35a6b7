/** `--print-ast` and `--print-bytecode`. A filter is `true`, or the name of a function. */

import { disassemble, type FunctionCode } from "@flatplane/bytecode";
import type { Program } from "@flatplane/parser";
import type { Engine } from "../engine/engine.ts";
import { isInternalScript } from "./places.ts";

type Tree = { readonly type?: string } & { readonly [key: string]: Tree | undefined };

/** Deeper levels get no more indentation, so that a long chain prints in linear space. */
const MAX_INDENT = 40;

const isBranch = (value: unknown): value is Tree =>
  Array.isArray(value) || typeof (value as Tree | undefined)?.type === "string";

/** A function has its own name, or that of the variable, property or method that it is given to. */
function functionsNamed(name: string, root: Tree): Tree[] {
  const found = new Set<Tree>();
  for (const pending = [root]; pending.length > 0; ) {
    const node = pending.pop()!;
    const label = node.id ?? node.key ?? node.left;
    const subject = node.init ?? node.value ?? node.right ?? node;
    if ((label?.name as unknown) === name && /Function|^Class[DE]/.test(subject.type ?? "")) found.add(subject);
    for (const child of Object.values(node).reverse()) if (isBranch(child)) pending.push(child);
  }
  return [...found];
}

function scalarText(value: unknown): string {
  return typeof value === "bigint" ? `${value}n` : JSON.stringify(value);
}

/** A line for each node: the field that holds it, its type, its range, and what it has besides other nodes. */
function formatTree(root: Tree): string {
  const lines: string[] = [];
  for (const pending: [Tree, string, number][] = [[root, "", 0]]; pending.length > 0; ) {
    const [{ type, start, end, ...fields }, label, depth] = pending.pop()!;
    const children: [Tree, string, number][] = [];
    let line = `${"  ".repeat(Math.min(depth, MAX_INDENT))}${label}${type} ${start}-${end}`;
    for (const [key, value] of Object.entries<unknown>(fields)) {
      if (Array.isArray(value)) {
        for (const [index, item] of value.entries()) if (item) children.push([item, `${key}[${index}]: `, depth + 1]);
      } else if (isBranch(value)) children.push([value, `${key}: `, depth + 1]);
      else if (key !== "raw" && value !== undefined && (type === "Literal" || (value !== null && value !== false)))
        line += ` ${key}=${scalarText(value)}`;
    }
    lines.push(line);
    for (const child of children.reverse()) pending.push(child);
  }
  return lines.join("\n");
}

export function printTree(engine: Engine, script: string, program: Program): void {
  const filter = engine.flags["print-ast"];
  if (!filter || isInternalScript(engine, script)) return;
  const root = program as unknown as Tree;
  for (const node of filter === true ? [root] : functionsNamed(filter, root)) engine.print(formatTree(node));
}

export function printBytecode(engine: Engine, script: string, code: FunctionCode): void {
  const filter = engine.flags["print-bytecode"];
  if (!filter || !code.bytecode || isInternalScript(engine, script)) return;
  if (filter === true || filter === code.name) engine.print(disassemble(code));
  for (const constant of code.bytecode.constants) {
    if (typeof constant === "object" && constant.kind === "function") printBytecode(engine, script, constant.function);
  }
}
