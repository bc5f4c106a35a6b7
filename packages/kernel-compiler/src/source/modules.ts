import { readFileSync, realpathSync } from "node:fs";
import ts from "typescript";
import { fail } from "./error.ts";

interface Declared {
  readonly name: string;
  readonly module: SourceModule;
}

export interface FunctionSymbol extends Declared {
  readonly kind: "function";
  readonly node: ts.FunctionDeclaration | ts.ArrowFunction;
  readonly inline: boolean;
  readonly constant: boolean;
  readonly tail: boolean;
}

export interface ExternalSymbol extends Declared {
  readonly kind: "external";
  readonly linkName: string;
  readonly node: ts.CallExpression;
}

export interface ConstantSymbol extends Declared {
  readonly kind: "constant";
  readonly node?: ts.VariableDeclaration;
}

export type ValueSymbol =
  | FunctionSymbol
  | ExternalSymbol
  | ConstantSymbol
  | { readonly kind: "variable" }
  | { readonly kind: "namespace"; readonly module: SourceModule };

export interface TypeSymbol {
  readonly node: ts.InterfaceDeclaration | ts.TypeAliasDeclaration;
  readonly module: SourceModule;
}

/** A name in another module, or all of it when `name` is `*`. Without a specifier, a name in this one. */
interface Link {
  readonly specifier?: string;
  readonly name: string;
}

type Meaning = "values" | "types";
type SymbolOf<M extends Meaning> = M extends "values" ? ValueSymbol : TypeSymbol;

const RESOLUTION: ts.CompilerOptions = {
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  customConditions: ["source"],
};

/** The parsed modules of one build. */
export class Sources {
  private readonly modules = new Map<string, SourceModule>();

  get(file: string): SourceModule {
    const path = this.modules.has(file) ? file : realpathSync(file);
    let module = this.modules.get(path);
    if (!module) {
      module = new SourceModule(path, this);
      this.modules.set(path, module);
    }
    return module;
  }
}

/** A file's top-level names, with imports and re-exports followed on demand. */
export class SourceModule {
  readonly path: string;
  readonly file: ts.SourceFile;
  readonly values = new Map<string, ValueSymbol>();
  readonly types = new Map<string, TypeSymbol>();
  /** Whether this is the module whose functions are instructions. */
  readonly isMachine: boolean;
  private readonly sources: Sources;
  private readonly imports = new Map<string, Link>();
  private readonly exports = new Map<string, Link>();
  private readonly starExports: string[] = [];
  private readonly dependencies = new Map<string, SourceModule | undefined>();
  private readonly found = { values: new Map<string, unknown>(), types: new Map<string, unknown>() };

  constructor(path: string, sources: Sources) {
    this.path = path;
    this.sources = sources;
    this.isMachine = /kernel-compiler[\\/]src[\\/]machine\.ts$/.test(path);
    const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
    this.file = ts.createSourceFile(path, readFileSync(path, "utf8"), options, true);
    for (const statement of this.file.statements) this.collect(statement);
  }

  /** What a name means at the top level of this module. */
  lookUp<M extends Meaning>(meaning: M, name: string, seen?: Set<string>): SymbolOf<M> | undefined {
    let symbol = this[meaning].get(name) ?? this.found[meaning].get(name);
    const link = this.imports.get(name);
    if (!symbol && link) {
      symbol = this.follow(meaning, link, seen);
      this.found[meaning].set(name, symbol);
    }
    return symbol as SymbolOf<M> | undefined;
  }

  lookUpExport<M extends Meaning>(meaning: M, name: string, seen = new Set<string>()): SymbolOf<M> | undefined {
    const link = this.exports.get(name);
    if (!link && this.starExports.length === 0) return undefined;
    const key = `${name} ${this.path}`;
    if (seen.has(key)) return undefined;
    seen.add(key);
    if (link) return this.follow(meaning, link, seen);
    for (const specifier of this.starExports) {
      const symbol = this.dependency(specifier)?.lookUpExport(meaning, name, seen);
      if (symbol) return symbol;
    }
    return undefined;
  }

  exportNames(seen = new Set<SourceModule>()): string[] {
    if (seen.has(this)) return [];
    seen.add(this);
    const inherited = this.starExports.flatMap((specifier) => this.dependency(specifier)?.exportNames(seen) ?? []);
    return [...new Set([...this.exports.keys(), ...inherited])];
  }

  private follow<M extends Meaning>(meaning: M, link: Link, seen?: Set<string>): SymbolOf<M> | undefined {
    if (link.specifier === undefined) return this.lookUp(meaning, link.name, seen);
    const module = this.dependency(link.specifier);
    if (!module || link.name !== "*") return module?.lookUpExport(meaning, link.name, seen);
    return meaning === "values" ? ({ kind: "namespace", module } as SymbolOf<M>) : undefined;
  }

  private dependency(specifier: string): SourceModule | undefined {
    if (!this.dependencies.has(specifier)) {
      const found = ts.resolveModuleName(specifier, this.path, RESOLUTION, ts.sys).resolvedModule;
      const isSource = found?.extension === ts.Extension.Ts;
      this.dependencies.set(specifier, isSource ? this.sources.get(found.resolvedFileName) : undefined);
    }
    return this.dependencies.get(specifier);
  }

  private collect(statement: ts.Statement): void {
    if (hasModifier(statement, ts.SyntaxKind.DeclareKeyword)) return;
    if (ts.isImportDeclaration(statement)) this.collectImport(statement);
    else if (ts.isExportDeclaration(statement)) this.collectExport(statement);
    else if (ts.isVariableStatement(statement)) this.collectVariables(statement);
    else if (ts.isFunctionDeclaration(statement) && statement.name && statement.body) {
      this.declare(statement, statement.name.text, this.functionSymbol(statement.name.text, statement, statement));
    } else if (ts.isEnumDeclaration(statement)) {
      this.declare(statement, statement.name.text, { kind: "constant", name: statement.name.text, module: this });
    } else if (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) {
      this.types.set(statement.name.text, { node: statement, module: this });
      this.declare(statement, statement.name.text);
    }
  }

  private declare(statement: ts.Statement, name: string, symbol?: ValueSymbol): void {
    if (symbol) this.values.set(name, symbol);
    if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) this.exports.set(name, { name });
  }

  private collectImport({ importClause, moduleSpecifier }: ts.ImportDeclaration): void {
    const specifier = (moduleSpecifier as ts.StringLiteral).text;
    const bindings = importClause?.namedBindings;
    if (!bindings) return;
    if (ts.isNamespaceImport(bindings)) this.imports.set(bindings.name.text, { specifier, name: "*" });
    else addLinks(this.imports, bindings.elements, specifier);
  }

  private collectExport({ exportClause, moduleSpecifier }: ts.ExportDeclaration): void {
    const specifier = (moduleSpecifier as ts.StringLiteral | undefined)?.text;
    if (!exportClause) this.starExports.push(specifier!);
    else if (ts.isNamespaceExport(exportClause)) this.exports.set(exportClause.name.text, { specifier, name: "*" });
    else addLinks(this.exports, exportClause.elements, specifier);
  }

  private collectVariables(statement: ts.VariableStatement): void {
    const isConst = (statement.declarationList.flags & ts.NodeFlags.Const) !== 0;
    for (const node of statement.declarationList.declarations) {
      for (const name of boundNames(node.name)) {
        this.declare(statement, name, isConst ? this.constantSymbol(name, node, statement) : { kind: "variable" });
      }
    }
  }

  private constantSymbol(name: string, node: ts.VariableDeclaration, statement: ts.Statement): ValueSymbol {
    const value = node.initializer;
    if (value && ts.isArrowFunction(value)) return this.functionSymbol(name, value, statement);
    if (value && ts.isCallExpression(value) && value.expression.getText() === "external") {
      const [linkName] = value.arguments;
      if (!linkName || !ts.isStringLiteral(linkName)) fail(value, "external takes its name as a literal");
      return { kind: "external", name, module: this, linkName: linkName.text, node: value };
    }
    return { kind: "constant", name, module: this, node };
  }

  private functionSymbol(name: string, node: FunctionSymbol["node"], statement: ts.Statement): FunctionSymbol {
    const comment = ts.getLeadingCommentRanges(this.file.text, statement.pos)?.findLast(isBlockComment);
    const tags: string[] = (comment && this.file.text.slice(comment.pos, comment.end).match(/(?<=[\s*]@)\w+/g)) ?? [];
    const [inline, constant, tail] = ["inline", "constant", "tail"].map((tag) => tags.includes(tag));
    return { kind: "function", name, module: this, node, inline, constant, tail };
  }
}

const isBlockComment = (range: ts.CommentRange): boolean => range.kind === ts.SyntaxKind.MultiLineCommentTrivia;

function addLinks(
  links: Map<string, Link>,
  elements: readonly (ts.ImportSpecifier | ts.ExportSpecifier)[],
  specifier: string | undefined,
): void {
  for (const { name, propertyName } of elements) links.set(name.text, { specifier, name: (propertyName ?? name).text });
}

function hasModifier(statement: ts.Statement, kind: ts.SyntaxKind): boolean {
  return ts.canHaveModifiers(statement) && statement.modifiers?.some((modifier) => modifier.kind === kind) === true;
}

function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}
