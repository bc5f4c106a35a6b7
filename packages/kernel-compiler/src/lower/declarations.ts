/** Gives names to values: variables, records, and the parameters of inlined functions. */
import ts from "typescript";
import * as ir from "../ir/nodes.ts";
import { type DeclaredType, fieldTypeOf, typeOf } from "../source/annotations.ts";
import { fail } from "../source/error.ts";
import { unwrap } from "../source/syntax.ts";
import { lowerOperand, lowerValue } from "./expressions.ts";
import { member, toNode } from "./names.ts";
import { convert } from "./operators.ts";
import type { Binding, Scope } from "./scope.ts";

export function lowerDeclarations(list: ts.VariableDeclarationList, scope: Scope): ir.Node {
  if ((list.flags & ts.NodeFlags.BlockScoped) === 0) fail(list, "use let or const");
  const isConst = (list.flags & ts.NodeFlags.Const) !== 0;
  const setUp: ir.Node[] = [];
  for (const node of list.declarations) {
    const type = node.type && typeOf(node.type, scope.module);
    const bind = (name: string, value: Binding): void =>
      scope.bind(name, bindingFor(value, type, !isConst && scope.isAssigned(name), node, setUp));
    if (ts.isIdentifier(node.name)) {
      bind(node.name.text, lowerInitializer(node, type, scope, setUp));
      continue;
    }
    const object = lowerOperand(node.initializer!, scope);
    for (const element of node.name.elements) {
      if (!ts.isObjectBindingPattern(node.name) || !ts.isBindingElement(element)) fail(node, "there are no arrays");
      const field = (element.propertyName ?? element.name).getText();
      bind(element.name.getText(), member(object, field, element, scope.program));
    }
  }
  return ir.sequence(...setUp);
}

function lowerInitializer(
  node: ts.VariableDeclaration,
  type: DeclaredType | undefined,
  scope: Scope,
  setUp: ir.Node[],
): Binding {
  if (!node.initializer) {
    if (!type || type === "static") fail(node, "a variable without a value needs a scalar type");
    return { kind: "value", node: ir.constant(type, 0) };
  }
  const literal = unwrap(node.initializer);
  if (!ts.isObjectLiteralExpression(literal)) return lowerOperand(literal, scope);
  const fields = new Map<string, ir.Local>();
  for (const property of literal.properties) {
    if (!ts.isPropertyAssignment(property) && !ts.isShorthandPropertyAssignment(property)) {
      fail(property, "a record has plain fields only");
    }
    const name = property.name.getText();
    const value = lowerValue(ts.isPropertyAssignment(property) ? property.initializer : property.name, scope);
    const declared = (node.type && fieldTypeOf(node.type, scope.module, name)) ?? value.type;
    if (declared === "static") fail(property, "a record's fields are scalars");
    const local = new ir.Local(declared, true);
    setUp.push(ir.set(local, convert(value, declared, property)));
    fields.set(name, local);
  }
  return { kind: "record", fields };
}

/**
 * What a new name for `source` stands for: the same constant or local where nothing could tell, else a new local that
 * `setUp` fills. `isStable` vouches for a mutable local that does not change while the name is in use.
 */
export function bindingFor(
  source: Binding,
  declared: DeclaredType | undefined,
  mutable: boolean,
  at: ts.Node,
  setUp: ir.Node[],
  isStable: (local: ir.Local) => boolean = () => false,
): Binding {
  if (source.kind !== "value" && source.kind !== "local") return source;
  const found = toNode(source, at);
  if (found.type === "void") fail(at, "this has no value");
  const type = declared === undefined || declared === "static" ? found.type : declared;
  const value = convert(found, type, at);
  const isShareable =
    value.kind === "constant" || (value.kind === "get" && (!value.local.mutable || isStable(value.local)));
  if (!mutable && isShareable) return { kind: "value", node: value };
  const local = new ir.Local(type, mutable);
  setUp.push(value.type === "never" ? value : ir.set(local, value));
  return { kind: "local", local };
}
