/** Copies the library's one-line helpers and checks into their callers, so that cold code does not pay for its structure. */

import { identifier, make, mapChildren, type Node, walk } from "./tree.ts";

const MAX_NODES = 30;
/** What would mean something else in another function, or could change an argument. */
const NOT_MOVABLE = /^(This|MetaProperty|Assignment|Update|Function|Arrow)|^%(Callee|ArgumentCount)$/;

/** What can be evaluated twice without anyone noticing. */
const PURE = /^(Identifier|Literal|LogicalExpression|!|typeof|===|!==|%TestType|%LoadField|%Hole)$/;

/** An expression over a function's parameters. */
interface Template {
  readonly parameters: readonly string[];
  readonly expression: Node;
}

function asTemplate({ params, async, generator }: Node, expression: Node): Template | undefined {
  if (async || generator || params.some(({ type }: Node) => type !== "Identifier")) return undefined;
  return { parameters: params.map(({ name }: Node) => name), expression: structuredClone(expression) };
}

/** The result of a function that does nothing but return it. */
function asHelper(node: Node): Template | undefined {
  const [first] = node.body.body;
  if (first?.type !== "ReturnStatement" || !first.argument) return undefined;
  const { name } = node.id;
  const labels: string[] = [];
  walk(first.argument, (part) => labels.push(part.name?.startsWith("%") || part.name === name ? part.name : part.type));
  if (labels.length > MAX_NODES || labels.some((label) => label === name || NOT_MOVABLE.test(label))) return undefined;
  return asTemplate(node, first.argument);
}

/** The condition of a function that does nothing but throw when it holds. */
function asCheck(node: Node): Template | undefined {
  const [only, ...others] = node.body.body;
  if (only?.type !== "IfStatement" || only.alternate || others.length > 0) return undefined;
  if ((only.consequent.body?.[0] ?? only.consequent).type !== "ThrowStatement") return undefined;
  let isPure = true;
  walk(only.test, (part) => {
    const isOperator = part.type === "UnaryExpression" || part.type === "BinaryExpression";
    isPure &&= PURE.test(isOperator ? part.operator : part.type === "CallExpression" ? part.callee.name : part.type);
  });
  return isPure ? asTemplate(node, only.test) : undefined;
}

function instantiate({ parameters, expression }: Template, call: Node): Node {
  const substitute = (part: Node): Node => {
    const index = part.type === "Identifier" ? parameters.indexOf(part.name) : -1;
    const copy = index < 0 ? mapChildren(part, substitute) : (call.arguments[index] ?? identifier(call, "undefined"));
    // The generator finds the order of reads and writes from their places.
    return { ...copy, start: call.start, end: call.end };
  };
  return substitute(structuredClone(expression));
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
  const isStable = ({ type, name }: Node): boolean =>
    /^(Literal|ThisExpression|MetaProperty)$/.test(type) || (type === "Identifier" && !unstable.has(name));

  /** Gives, for a call that can be replaced, its callee's template. */
  function templatesBy(read: (node: Node) => Template | undefined): (node: Node) => Template | undefined {
    const templates = new Map(functions.map((node) => [node.id.name, read(node)]));
    return (node) =>
      node.type === "CallExpression" && [node.callee, ...node.arguments].every(isStable)
        ? templates.get(node.callee.name)
        : undefined;
  }

  const helperOf = templatesBy(asHelper);
  function expandHelpers(node: Node, active: readonly Template[]): Node {
    const helper = helperOf(mapChildren(node, (child) => expandHelpers(child, active)));
    return !helper || active.includes(helper) ? node : expandHelpers(instantiate(helper, node), [...active, helper]);
  }
  for (const { body } of functions) expandHelpers(body, []);

  const checkOf = templatesBy(asCheck);
  function expandChecks(node: Node): Node {
    const check = node.type === "ExpressionStatement" ? checkOf(node.expression) : undefined;
    if (!check) return mapChildren(node, expandChecks);
    // The call throws by itself. Saying so tells the optimizer that this path ends.
    const consequent = make(node, "ThrowStatement", { argument: node.expression });
    return make(node, "IfStatement", { test: instantiate(check, node.expression), consequent, alternate: null });
  }
  for (const { body } of functions) expandChecks(body);
}
