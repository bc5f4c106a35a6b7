/** Replaces calls of the library's one-line helpers by their bodies, so that cold code does not pay for its structure. */

import { identifier, mapChildren, type Node, walk } from "./tree.ts";

const MAX_NODES = 30;
/** What would mean something else in another function, or could change an argument. */
const NOT_MOVABLE = /^(This|MetaProperty|Assignment|Update|Function|Arrow)|^%(Callee|ArgumentCount)$/;

interface Helper {
  readonly parameters: readonly string[];
  readonly result: Node;
}

function asHelper({ id, params, body, async, generator }: Node): Helper | undefined {
  const result: Node | undefined = body.body[0]?.type === "ReturnStatement" ? body.body[0].argument : undefined;
  if (!result || async || generator || params.some(({ type }: Node) => type !== "Identifier")) return undefined;
  const labels: string[] = [];
  walk(result, (node) => labels.push(node.name?.startsWith("%") || node.name === id.name ? node.name : node.type));
  if (labels.length > MAX_NODES || labels.some((label) => label === id.name || NOT_MOVABLE.test(label)))
    return undefined;
  return { parameters: params.map(({ name }: Node) => name), result: structuredClone(result) };
}

/** The names that some closure assigns to, which a call in a helper might change while the helper runs. */
function assignedInClosures(functions: readonly Node[]): string[] {
  const names: string[] = [];
  const collect = (node: Node): void => {
    const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
    if (target?.type === "Identifier") names.push(target.name);
  };
  for (const { body } of functions) walk(body, (node) => node.type.includes("Function") && walk(node, collect));
  return names;
}

/** The bundler has given no local the name of a top-level variable, so a body means the same anywhere. */
export function inlineHelpers(functions: readonly Node[], reassigned: ReadonlySet<string>): void {
  const unstable = new Set([...reassigned, ...assignedInClosures(functions)]);
  const helpers = new Map(functions.map((node) => [node.id.name, asHelper(node)]));
  const isStable = (node: Node): boolean =>
    node.type === "Literal" ||
    node.type === "ThisExpression" ||
    (node.type === "Identifier" && !unstable.has(node.name));

  function expand(node: Node, active: readonly Helper[]): Node {
    mapChildren(node, (child) => expand(child, active));
    const helper = node.type === "CallExpression" && isStable(node.callee) ? helpers.get(node.callee.name) : undefined;
    if (!helper || active.includes(helper) || !node.arguments.every(isStable)) return node;
    const substitute = (part: Node): Node => {
      const index = part.type === "Identifier" ? helper.parameters.indexOf(part.name) : -1;
      const copy = index < 0 ? mapChildren(part, substitute) : (node.arguments[index] ?? identifier(node, "undefined"));
      // The generator finds the order of reads and writes from their places.
      return { ...copy, start: node.start, end: node.end };
    };
    return expand(substitute(structuredClone(helper.result)), [...active, helper]);
  }
  for (const { body } of functions) expand(body, []);
}
