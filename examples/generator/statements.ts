/** Finds the statements of a tree that are worth counting, and puts another before each. */

import type { Statement } from "@flatplane/parser";

type Tree = { type?: string } & Record<string, unknown>;

/** Where a statement may stand alone, outside of any list. */
const LONE_PLACES = ["body", "consequent", "alternate"];
const UNCOUNTED = /^(BlockStatement|EmptyStatement|FunctionDeclaration|ImportDeclaration|ExportAllDeclaration)$/;

function isCounted(node: Tree | undefined): boolean {
  // A directive must stay first in its function.
  return /(Statement|Declaration)$/.test(node?.type ?? "") && !UNCOUNTED.test(node!.type!) && !node!.directive;
}

export function insertBeforeStatements(root: object, make: (start: number) => Statement): void {
  const pairOf = (node: Tree): object[] => (isCounted(node) ? [make(node.start as number), node] : [node]);
  // Chains such as `a + b + c` can be longer than the host's stack is deep.
  for (const pending = [root as Tree]; pending.length > 0; ) {
    const node = pending.pop()!;
    for (const child of Object.values(node)) if (typeof child === "object" && child) pending.push(child as Tree);
    // A label must stay on its loop.
    if (node.type === "LabeledStatement") continue;
    for (const place of LONE_PLACES) {
      const child = node[place] as Tree | Tree[] | undefined;
      if (Array.isArray(child)) node[place] = child.flatMap(pairOf);
      else if (isCounted(child) && !(place === "alternate" && child!.type === "IfStatement"))
        node[place] = { type: "BlockStatement", body: pairOf(child!), start: child!.start, end: child!.end };
    }
  }
}
