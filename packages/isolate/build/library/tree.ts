/** The linker reads and rewrites ESTree generically, by type name and field. */

// biome-ignore lint/suspicious/noExplicitAny: a field's type depends on the node's, which each use has just checked.
export type Node = { type: string; start: number; end: number } & Record<string, any>;

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === "string";

/** Whether a field holds a property's name or a label, rather than an expression. */
function holdsName(node: Node, field: string): boolean {
  return field === "label" || field === "meta" || ((field === "property" || field === "key") && !node.computed);
}

export function mapChildren(node: Node, map: (child: Node) => Node): Node {
  for (const [field, value] of Object.entries(node)) {
    if (holdsName(node, field)) continue;
    if (isNode(value)) node[field] = map(value);
    else if (Array.isArray(value)) node[field] = value.map((item) => (isNode(item) ? map(item) : item));
  }
  return node;
}

export function walk(node: Node, visit: (node: Node, parent: Node) => void, parent: Node = node): void {
  visit(node, parent);
  mapChildren(node, (child) => {
    walk(child, visit, node);
    return child;
  });
}

export const make = (at: Node, type: string, fields: object): Node => ({
  type,
  start: at.start,
  end: at.end,
  ...fields,
});

export const identifier = (at: Node, name: string): Node => make(at, "Identifier", { name });
export const literal = (at: Node, value: unknown): Node => make(at, "Literal", { value, raw: String(value) });

export function macro(at: Node, name: string, values: Node[]): Node {
  return make(at, "CallExpression", { callee: identifier(at, `%${name}`), arguments: values, optional: false });
}

export function assign(left: Node, right: Node): Node {
  const expression = make(left, "AssignmentExpression", { operator: "=", left, right });
  return make(right, "ExpressionStatement", { expression });
}
