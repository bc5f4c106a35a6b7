import { pathToFileURL } from "node:url";
import { type Node, walk } from "./tree.ts";

export interface Import {
  readonly from: string;
  readonly name: string;
}

/** The layout's exports whose numbers are pointers to static objects. */
const POINTERS = /^(Symbols|Protectors|Names|Shapes|EMPTY_\w+|HOLE|UNDEFINED|NULL|TRUE|FALSE|NAN)$/;

export class StaticPointer {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

const BINARY: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "**": (left, right) => left ** right,
  "|": (left, right) => left | right,
  "&": (left, right) => left & right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
};

function asPointers(value: unknown): unknown {
  if (typeof value === "number") return new StaticPointer(value);
  return Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, asPointers(item)]));
}

/** What is known at build time of the library's top-level names. */
export class Constants {
  readonly imports = new Map<string, Import>();
  /** Top-level variables that are assigned after their declaration. */
  readonly reassigned = new Set<string>();
  private readonly values = new Map<string, unknown>();
  /** Names that are used other than by reading one of their properties. */
  private readonly escaping = new Set<string>();

  static async of(program: Node): Promise<Constants> {
    const constants = new Constants();
    constants.findUses(program);
    for (const statement of program.body) {
      if (statement.type === "ImportDeclaration") await constants.addImports(statement);
      if (statement.type !== "VariableDeclaration") continue;
      for (const declarator of statement.declarations) constants.addVariable(declarator);
    }
    return constants;
  }

  isFolded(name: string): boolean {
    return this.values.has(name);
  }

  /** The value of an expression, or undefined when it is not known. */
  evaluate(node: Node): unknown {
    if (node.type === "Literal") return node.regex ? undefined : node.value;
    if (node.type === "Identifier") return this.values.get(node.name);
    if (node.type === "MemberExpression" && !node.computed) {
      const object = this.evaluate(node.object);
      return object && typeof object === "object" ? Reflect.get(object, node.property.name) : undefined;
    }
    if (node.type === "UnaryExpression" && (node.operator === "-" || node.operator === "~")) {
      const operand = this.evaluate(node.argument);
      if (typeof operand === "number") return node.operator === "-" ? -operand : ~operand;
    }
    if (node.type === "BinaryExpression" && BINARY[node.operator]) {
      const [left, right] = [this.evaluate(node.left), this.evaluate(node.right)];
      if (typeof left === "number" && typeof right === "number") return BINARY[node.operator](left, right);
    }
    return undefined;
  }

  private findUses(program: Node): void {
    walk(program, (node, parent) => {
      const isWrite = node.type === "AssignmentExpression" || node.type === "UpdateExpression";
      const target = isWrite ? (node.left ?? node.argument) : undefined;
      if (target?.type === "Identifier") this.reassigned.add(target.name);
      if (target?.type === "MemberExpression") this.escaping.add(target.object.name);
      const isRead = parent.type === "MemberExpression" && !parent.computed;
      if (node.type === "Identifier" && !isRead && parent.id !== node) this.escaping.add(node.name);
    });
  }

  private async addImports(declaration: Node): Promise<void> {
    const from: string = declaration.source.value;
    const isMacros = from.endsWith("macros.ts");
    const module = isMacros ? {} : await import(from.startsWith("@") ? from : pathToFileURL(from).href);
    for (const { local, imported } of declaration.specifiers) {
      this.imports.set(local.name, { from, name: imported.name });
      const value = module[imported.name];
      if (value === undefined || typeof value === "function") continue;
      this.values.set(
        local.name,
        from === "@flatplane/layout" && POINTERS.test(imported.name) ? asPointers(value) : value,
      );
    }
  }

  private addVariable({ id, init }: Node): void {
    if (!init || id.type !== "Identifier" || this.reassigned.has(id.name)) return;
    const value = this.evaluate(init);
    if (typeof value === "number" || typeof value === "string" || typeof value === "boolean") {
      this.values.set(id.name, value);
    } else if (init.type === "ObjectExpression" && init.properties.length > 0 && !this.escaping.has(id.name)) {
      const entries: [string, unknown][] = init.properties.map((property: Node) => [
        property.key?.name,
        property.value && !property.computed ? this.evaluate(property.value) : undefined,
      ]);
      if (entries.every(([, item]) => typeof item === "number")) this.values.set(id.name, Object.fromEntries(entries));
    }
  }
}
