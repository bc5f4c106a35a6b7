import { intern } from "../scanner/names.ts";
import { next, peek } from "../scanner/scanner.ts";
import { Token } from "../scanner/tokens.ts";
import { BindingKind, declare } from "../scopes.ts";
import type { Context, State } from "../state.ts";
import type {
  Declaration,
  ExportDefaultDeclaration,
  ExportSpecifier,
  Identifier,
  ImportAttribute,
  ImportDeclaration,
  ImportSpecifier,
  Literal,
  ModuleDeclaration,
  Pattern,
  Program,
} from "../types.ts";
import { parseClass } from "./classes.ts";
import { at, eat, endStatement, expect, failAt, unexpected } from "./cursor.ts";
import { parseAssignment } from "./expressions.ts";
import { parseFunctionDeclaration } from "./functions.ts";
import { checkNotReserved, checkStrictBinding, parseBindingIdentifier, parseIdentifierName } from "./identifiers.ts";
import { parseLiteral } from "./literals.ts";
import { Position, parseStatement } from "./statements.ts";

interface Exports {
  readonly names: Set<string>;
  /** Must be declared by the end of the module. */
  readonly locals: Identifier[];
}

export function parseModuleItems(p: State, context: Context, body: Program["body"]): void {
  const exports: Exports = { names: new Set(), locals: [] };
  while (p.token !== Token.End) {
    if (p.token === Token.Export) body.push(parseExport(p, context, exports));
    else if (p.token === Token.Import && !startsImportExpression(peek(p, false))) body.push(parseImport(p, context));
    else body.push(parseStatement(p, context, Position.List));
  }
  for (const local of exports.locals) {
    const { lexical, variable } = intern(p, local.name);
    if (lexical === null && variable === null) failAt(local, `Export '${local.name}' is not defined in module`);
  }
}

function startsImportExpression(token: Token): boolean {
  return token === Token.LeftParen || token === Token.Dot;
}

function parseString(p: State, context: Context): Literal {
  if (p.token !== Token.String) unexpected(p);
  const literal = parseLiteral(p, context, true);
  // It becomes a key, as a name does, and so counts as one.
  intern(p, literal.value as string);
  return literal;
}

function parseExportName(p: State, context: Context): Identifier | Literal {
  if (p.token !== Token.String) return parseIdentifierName(p);
  const literal = parseString(p, context);
  if (!textOf(literal).isWellFormed()) failAt(literal, "Invalid module export name: contains unpaired surrogate");
  return literal;
}

function textOf(name: Identifier | Literal): string {
  return name.type === "Identifier" ? name.name : (name.value as string);
}

function parseBracedList<T>(p: State, parseItem: () => T): T[] {
  const items: T[] = [];
  expect(p, Token.LeftBrace);
  while (p.token !== Token.RightBrace) {
    items.push(parseItem());
    if (!eat(p, Token.Comma)) break;
  }
  expect(p, Token.RightBrace);
  return items;
}

function parseAttributes(p: State, context: Context): ImportAttribute[] {
  if (!eat(p, Token.With)) return [];
  const keys = new Set<string>();
  return parseBracedList(p, () => {
    const key = p.token === Token.String ? parseString(p, context) : parseIdentifierName(p);
    if (keys.has(textOf(key))) failAt(key, `Import attributes has duplicate key '${textOf(key)}'`);
    keys.add(textOf(key));
    expect(p, Token.Colon);
    const value = parseString(p, context);
    return { type: "ImportAttribute", start: key.start, end: value.end, key, value };
  });
}

function parseImport(p: State, context: Context): ImportDeclaration {
  const start = p.start;
  next(p);
  let specifiers: ImportDeclaration["specifiers"] = [];
  if (p.token !== Token.String) {
    if (p.token >= Token.Identifier) {
      const local = parseBindingIdentifier(p, context, BindingKind.Lexical);
      specifiers.push({ type: "ImportDefaultSpecifier", start: local.start, end: local.end, local });
    }
    if (specifiers.length === 0 || eat(p, Token.Comma)) {
      const starStart = p.start;
      if (eat(p, Token.Star)) {
        expect(p, Token.As);
        const local = parseBindingIdentifier(p, context, BindingKind.Lexical);
        specifiers.push({ type: "ImportNamespaceSpecifier", start: starStart, end: local.end, local });
      } else specifiers = specifiers.concat(parseBracedList(p, () => parseImportSpecifier(p, context)));
    }
    expect(p, Token.From);
  }
  const source = parseString(p, context);
  const attributes = parseAttributes(p, context);
  return { type: "ImportDeclaration", start, end: endStatement(p), specifiers, source, attributes };
}

function parseImportSpecifier(p: State, context: Context): ImportSpecifier {
  const { start, end, name } = p;
  const imported = parseExportName(p, context);
  let local: Identifier;
  if (eat(p, Token.As)) local = parseBindingIdentifier(p, context, BindingKind.Lexical);
  else {
    if (imported.type !== "Identifier") unexpected(p);
    checkNotReserved(p, context, name, start, end);
    checkStrictBinding(name, start);
    declare(p, name, BindingKind.Lexical, start);
    local = { ...imported };
  }
  return { type: "ImportSpecifier", start, end: p.lastEnd, imported, local };
}

function addExport(exports: Exports, name: Identifier | Literal): void {
  const text = textOf(name);
  if (exports.names.has(text)) failAt(name, `Duplicate export of '${text}'`);
  exports.names.add(text);
}

function addPatternExports(exports: Exports, node: Pattern | null): void {
  if (node === null) return;
  if (node.type === "Identifier") addExport(exports, node);
  else if (node.type === "AssignmentPattern") addPatternExports(exports, node.left);
  else if (node.type === "RestElement") addPatternExports(exports, node.argument);
  else if (node.type === "ArrayPattern") for (const element of node.elements) addPatternExports(exports, element);
  else if (node.type === "ObjectPattern") {
    for (const property of node.properties)
      addPatternExports(exports, property.type === "Property" ? property.value : property);
  }
}

function atAsyncFunction(p: State): boolean {
  return p.token === Token.Async && peek(p, true) === Token.Function;
}

function parseExport(p: State, context: Context, exports: Exports): ModuleDeclaration {
  const start = p.start;
  next(p);
  if (eat(p, Token.Star)) {
    const exported = eat(p, Token.As) ? parseExportName(p, context) : null;
    if (exported !== null) addExport(exports, exported);
    expect(p, Token.From);
    const source = parseString(p, context);
    const attributes = parseAttributes(p, context);
    return { type: "ExportAllDeclaration", start, end: endStatement(p), exported, source, attributes };
  }
  if (p.token === Token.Default) {
    addExport(exports, parseIdentifierName(p));
    const declaration = parseDefaultExport(p, context);
    return { type: "ExportDefaultDeclaration", start, end: p.lastEnd, declaration };
  }
  if (p.token !== Token.LeftBrace) {
    const startsDeclaration = [Token.Var, Token.Let, Token.Const, Token.Function, Token.Class].includes(p.token);
    if (!startsDeclaration && !atAsyncFunction(p)) unexpected(p);
    const declaration = parseStatement(p, context, Position.List) as Declaration;
    if (declaration.type !== "VariableDeclaration") addExport(exports, declaration.id!);
    else for (const { id } of declaration.declarations) addPatternExports(exports, id);
    return {
      type: "ExportNamedDeclaration",
      start,
      end: p.lastEnd,
      declaration,
      specifiers: [],
      source: null,
      attributes: [],
    };
  }

  const specifiers = parseBracedList(p, (): ExportSpecifier => {
    const local = parseExportName(p, context);
    const exported = eat(p, Token.As) ? parseExportName(p, context) : { ...local };
    addExport(exports, exported);
    return { type: "ExportSpecifier", start: local.start, end: p.lastEnd, local, exported };
  });
  const source = eat(p, Token.From) ? parseString(p, context) : null;
  const attributes = source === null ? [] : parseAttributes(p, context);
  for (const { local } of source === null ? specifiers : []) {
    if (local.type !== "Identifier") failAt(local, "Invalid module export name without 'from' clause");
    checkNotReserved(p, context, intern(p, local.name), local.start, local.end);
    exports.locals.push(local);
  }
  return {
    type: "ExportNamedDeclaration",
    start,
    end: endStatement(p),
    declaration: null,
    specifiers,
    source,
    attributes,
  };
}

function parseDefaultExport(p: State, context: Context): ExportDefaultDeclaration["declaration"] {
  const start = p.start;
  const async = atAsyncFunction(p);
  if (async) next(p);
  if (at(p, Token.Function)) return parseFunctionDeclaration(p, context, start, async, true);
  if (at(p, Token.Class)) return parseClass(p, context, "ClassDeclaration", false);
  const expression = parseAssignment(p, context);
  endStatement(p);
  return expression;
}
