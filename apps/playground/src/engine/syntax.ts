import { parse } from "@flatplane/parser";
import type { SyntaxNode } from "./recording.ts";

type Tree = { type: string; start: number; end: number } & Record<string, unknown>;

const isTree = (value: unknown): value is Tree => typeof (value as Tree | null)?.type === "string";

function detailOf(node: Tree, source: string): string {
  if (node.type === "Literal" || node.type === "TemplateElement") return source.slice(node.start, node.end);
  const flags = Object.keys(node).filter((key) => node[key] === true && key !== "expression");
  return [node.name, node.operator, node.kind === "init" ? "" : node.kind, ...flags].filter(Boolean).join(" ");
}

/** The tree's nodes, each before its children. A source with a syntax error has none. */
export function listNodes(source: string): SyntaxNode[] {
  const pending: [node: Tree, field: string, depth: number][] = [];
  try {
    pending.push([parse(source, {}) as unknown as Tree, "", 0]);
  } catch {
    return [];
  }
  const nodes: SyntaxNode[] = [];
  while (pending.length > 0) {
    const [node, field, depth] = pending.pop()!;
    nodes.push({ depth, field, type: node.type, detail: detailOf(node, source), start: node.start, end: node.end });
    for (const [key, value] of Object.entries(node).reverse()) {
      for (const child of [value].flat().reverse()) if (isTree(child)) pending.push([child, key, depth + 1]);
    }
  }
  return nodes;
}
