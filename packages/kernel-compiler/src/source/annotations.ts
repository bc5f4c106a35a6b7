import ts from "typescript";
import type { Type } from "../ir/nodes.ts";
import { fail } from "./error.ts";
import type { ExternalSymbol, FunctionSymbol, SourceModule, TypeSymbol } from "./modules.ts";

/** `static` is what exists at build time only: a record, a function, an object or a string. */
export type DeclaredType = Type | "static";

export interface Parameter {
  readonly name: string;
  /** The annotation as written, such as `Value`. */
  readonly typeName: string;
  readonly type: DeclaredType;
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly resultName: string;
  readonly result: DeclaredType;
}

function referencedType(node: ts.TypeNode, module: SourceModule): TypeSymbol | undefined {
  const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isExpressionWithTypeArguments(node) && node.expression;
  return name && ts.isIdentifier(name) ? module.lookUp("types", name.text) : undefined;
}

export function typeOf(node: ts.TypeNode, module: SourceModule): DeclaredType {
  switch (node.kind) {
    case ts.SyntaxKind.BooleanKeyword:
      return "boolean";
    case ts.SyntaxKind.VoidKeyword:
      return "void";
    case ts.SyntaxKind.NeverKeyword:
      return "never";
    case ts.SyntaxKind.StringKeyword:
    case ts.SyntaxKind.FunctionType:
    case ts.SyntaxKind.TypeLiteral:
    case ts.SyntaxKind.ArrayType:
      return "static";
  }
  if (ts.isTypePredicateNode(node)) return node.assertsModifier ? "void" : "boolean";
  if (ts.isParenthesizedTypeNode(node)) return typeOf(node.type, module);
  if (ts.isLiteralTypeNode(node)) return /^(true|false)$/.test(node.getText()) ? "boolean" : "i32";
  if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) {
    const members = node.types.map((member) => typeOf(member, module));
    return (["f64", "i32", "boolean"] as const).find((type) => members.includes(type)) ?? members[0];
  }
  if (ts.isTypeReferenceNode(node) && ts.isIdentifier(node.typeName) && node.typeName.text === "f64") return "f64";
  const symbol = referencedType(node, module);
  if (!symbol) return "i32";
  return ts.isInterfaceDeclaration(symbol.node) ? "static" : typeOf(symbol.node.type, symbol.module);
}

/** The type that a record's annotation gives to one field. */
export function fieldTypeOf(node: ts.TypeNode, module: SourceModule, field: string): DeclaredType | undefined {
  const among = (members: readonly ts.TypeElement[], owner: SourceModule): DeclaredType | undefined => {
    const type = members.filter(ts.isPropertySignature).find((member) => member.name.getText() === field)?.type;
    return type && typeOf(type, owner);
  };
  if (ts.isTypeLiteralNode(node)) return among(node.members, module);
  const symbol = referencedType(node, module);
  if (!symbol) return undefined;
  if (ts.isTypeAliasDeclaration(symbol.node)) return fieldTypeOf(symbol.node.type, symbol.module, field);
  const bases = symbol.node.heritageClauses?.[0].types ?? [];
  return (
    among(symbol.node.members, symbol.module) ??
    bases.map((base) => fieldTypeOf(base, symbol.module, field)).find((type) => type !== undefined)
  );
}

const signatures = new WeakMap<object, Signature>();

export function signatureOf(symbol: FunctionSymbol | ExternalSymbol): Signature {
  let signature = signatures.get(symbol);
  if (!signature) {
    const [node, module] = symbol.kind === "function" ? [symbol.node, symbol.module] : functionTypeOf(symbol);
    if (!node.type) fail(node, "a kernel function needs a result type");
    signature = {
      name: symbol.kind === "function" ? symbol.name : symbol.linkName,
      parameters: node.parameters.map((parameter) => readParameter(parameter, module)),
      resultName: ts.isTypePredicateNode(node.type) ? typeOf(node.type, module) : node.type.getText(),
      result: typeOf(node.type, module),
    };
    signatures.set(symbol, signature);
  }
  return signature;
}

function readParameter(node: ts.ParameterDeclaration, module: SourceModule): Parameter {
  if (!ts.isIdentifier(node.name) || node.dotDotDotToken || node.questionToken) {
    fail(node, "a parameter must be a plain name");
  }
  const name = node.name.text;
  if (node.type) return { name, typeName: node.type.getText(), type: typeOf(node.type, module) };
  const literal = node.initializer?.getText() ?? "";
  if (/^(true|false)$/.test(literal)) return { name, typeName: "boolean", type: "boolean" };
  if (/^-?\d+$/.test(literal)) return { name, typeName: "i32", type: "i32" };
  return fail(node, "a parameter needs a type");
}

function functionTypeOf(symbol: ExternalSymbol): [ts.SignatureDeclarationBase, SourceModule] {
  let node = symbol.node.typeArguments?.[0];
  let module = symbol.module;
  while (node && !ts.isFunctionTypeNode(node)) {
    const alias = referencedType(node, module);
    node = alias && ts.isTypeAliasDeclaration(alias.node) ? alias.node.type : undefined;
    module = alias?.module ?? module;
  }
  return [node ?? fail(symbol.node, "external needs a function type as its type argument"), module];
}

/** The functions that a module exports and that can be called from outside, by the names they are exported under. */
export function exportedFunctions(module: SourceModule): Map<string, FunctionSymbol> {
  const functions = new Map<string, FunctionSymbol>();
  for (const name of module.exportNames()) {
    const symbol = module.lookUpExport("values", name);
    if (symbol?.kind !== "function" || symbol.constant || symbol.module.isMachine) continue;
    const { parameters, result } = signatureOf(symbol);
    if (result !== "static" && parameters.every(({ type }) => type !== "static")) functions.set(name, symbol);
  }
  return functions;
}

export function exportedSignatures(module: SourceModule): Signature[] {
  return [...exportedFunctions(module)].map(([name, symbol]) => ({ ...signatureOf(symbol), name }));
}
