import { relative } from "node:path";
import type ts from "typescript";

/** Source that is not in the kernel language, or that would mean something else in wasm. */
export class KernelError extends Error {
  override name = "KernelError";
}

export function locationOf(node: ts.Node): string {
  const file = node.getSourceFile();
  const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
  return `${relative(process.cwd(), file.fileName)}:${line + 1}:${character + 1}`;
}

export function fail(node: ts.Node, message: string): never {
  const excerpt = node.getText().split("\n")[0].slice(0, 80);
  throw new KernelError(`${locationOf(node)}: ${message}: ${excerpt}`);
}
