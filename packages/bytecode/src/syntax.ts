/** Questions about the tree that both scope analysis and generation ask. */

import type {
  ClassDeclaration,
  ClassExpression,
  Expression,
  FunctionNode,
  Identifier,
  Literal,
  MethodDefinition,
  Node,
  Pattern,
  Program,
  Property,
} from "@flatplane/parser";
import { FunctionFlag } from "./compiled.ts";
import { MemberKind } from "./runtime-functions.ts";

export type ClassNode = ClassDeclaration | ClassExpression;

/** What a lazy function must remember of the code around it. */
export const PrivateFlag = {
  /** Its name is not a binding of its own. */
  Declaration: FunctionFlag.FirstPrivate,
  Static: FunctionFlag.FirstPrivate << 1,
  /** A constructor whose class has fields or private methods. */
  HasFields: FunctionFlag.FirstPrivate << 2,
  InModule: FunctionFlag.FirstPrivate << 3,
  /** The synthetic method that runs a class's field initializers and static blocks. */
  Initializer: FunctionFlag.FirstPrivate << 4,
} as const;

export const RESUMABLE = FunctionFlag.Generator | FunctionFlag.Async;
/** The flags that an inner function takes from the code around it. */
export const INHERITED = FunctionFlag.Strict | FunctionFlag.Native | PrivateFlag.InModule;

export function hasUseStrict(body: Program["body"]): boolean {
  for (let index = 0; index < body.length; index++) {
    const statement = body[index];
    if (statement.type !== "ExpressionStatement" || statement.directive === undefined) return false;
    if (statement.directive === "use strict") return true;
  }
  return false;
}

/** `context` has the flags that the function's own text does not show. */
export function flagsOf(node: FunctionNode, context: number): number {
  let flags = context;
  if (node.generator) flags |= FunctionFlag.Generator;
  if (node.async) flags |= FunctionFlag.Async;
  if (node.type === "ArrowFunctionExpression") flags |= FunctionFlag.Arrow;
  if (!(flags & (RESUMABLE | FunctionFlag.Arrow | FunctionFlag.Method | FunctionFlag.Native))) {
    flags |= FunctionFlag.Constructor;
  }
  const strict = node.summary?.strict ?? (node.body.type === "BlockStatement" && hasUseStrict(node.body.body));
  return strict ? flags | FunctionFlag.Strict : flags;
}

/** https://tc39.es/ecma262/#sec-static-semantics-boundnames */
export function boundNames(pattern: Pattern, names: Identifier[] = []): Identifier[] {
  const pending: (Pattern | null)[] = [pattern];
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) continue;
    if (node.type === "Identifier") names.push(node);
    else if (node.type === "AssignmentPattern") pending.push(node.left);
    else if (node.type === "RestElement") pending.push(node.argument);
    else if (node.type === "ArrayPattern") {
      for (let index = node.elements.length - 1; index >= 0; index--) pending.push(node.elements[index]);
    } else if (node.type === "ObjectPattern") {
      for (let index = node.properties.length - 1; index >= 0; index--) {
        const property = node.properties[index];
        pending.push(property.type === "Property" ? property.value : property);
      }
    }
  }
  return names;
}

/** https://tc39.es/ecma262/#sec-static-semantics-containsexpression */
export function containsExpression(parameters: readonly Pattern[]): boolean {
  const pending: (Pattern | null)[] = parameters.slice();
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) continue;
    if (node.type === "AssignmentPattern") return true;
    if (node.type === "RestElement") pending.push(node.argument);
    else if (node.type === "ArrayPattern") for (const element of node.elements) pending.push(element);
    else if (node.type === "ObjectPattern") {
      for (const property of node.properties) {
        if (property.type === "Property" && property.computed) return true;
        pending.push(property.type === "Property" ? property.value : property);
      }
    }
  }
  return false;
}

/** https://tc39.es/ecma262/#sec-isanonymousfunctiondefinition */
export function isAnonymousFunction(node: Expression): node is (FunctionNode | ClassExpression) & Expression {
  const { type } = node;
  return (
    type === "ArrowFunctionExpression" || ((type === "FunctionExpression" || type === "ClassExpression") && !node.id)
  );
}

export function isMethod(property: Property): boolean {
  return property.method || property.kind !== "init";
}

export function memberKindOf({ kind }: { kind: string }): number {
  return kind === "get" ? MemberKind.Getter : kind === "set" ? MemberKind.Setter : MemberKind.Method;
}

export function methodFlags(method: MethodDefinition): number {
  return FunctionFlag.Method | (method.static ? PrivateFlag.Static : 0);
}

export function isIdentifier(node: Node, name: string): boolean {
  return node.type === "Identifier" && node.name === name;
}

/** The text of a property's key that is not computed, or of a name in an import or export. */
export function nameOf(key: Node): string {
  if (key.type === "Identifier") return key.name;
  return key.type === "PrivateIdentifier" ? `#${key.name}` : String((key as Literal).value);
}

/** Whether a string might be an array index, which the named forms of property access do not take. */
export function looksLikeIndex(name: string): boolean {
  const first = name.charCodeAt(0);
  return first >= 0x30 && first <= 0x39;
}
