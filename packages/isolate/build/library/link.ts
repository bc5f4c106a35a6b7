/** Turns the library's modules into one function that sets up a realm. */

import { type FunctionCode, generateLibrary } from "@flatplane/bytecode";
import { FIRST_RECEIVER_TYPE, LAST_RECEIVER_TYPE, Library } from "@flatplane/layout";
import { type Program, parse } from "@flatplane/parser";
import type { KernelTables } from "../kernel-tables.ts";
import { Constants, StaticPointer } from "./constants.ts";
import { inlineHelpers } from "./inline.ts";
import { assign, identifier, literal, macro, make, mapChildren, type Node } from "./tree.ts";

export interface LinkedLibrary {
  readonly code: FunctionCode;
  readonly librarySlots: string[];
  readonly mutableSlots: number[];
  readonly hostFunctions: string[];
}

const PLAIN_MACROS: Record<string, string> = {
  Call: "Call",
  Construct: "Construct",
  CallWithArray: "CallWithArray",
  ConstructWithArray: "ConstructWithArray",
  getField: "LoadField",
  setField: "StoreField",
  callee: "Callee",
  argumentCount: "ArgumentCount",
  hole: "Hole",
};

/** Syntax whose meaning a guest can change, or that the library has no use for. */
const FORBIDDEN = new Set(["ForOfStatement", "SpreadElement", "ArrayPattern", "ClassDeclaration", "ClassExpression"]);

class Linker {
  readonly hostFunctions: string[] = [];
  readonly pointers = new Set<number>();
  readonly faults: string[] = [];
  private readonly source: string;
  private readonly constants: Constants;
  private readonly tables: KernelTables;

  constructor(source: string, constants: Constants, tables: KernelTables) {
    this.source = source;
    this.constants = constants;
    this.tables = tables;
  }

  rewrite = (node: Node): Node => {
    if (FORBIDDEN.has(node.type)) return this.fault(node, `the library may not use ${node.type}`);
    if (node.type === "Property") node.shorthand = false;
    const value = node.type === "Literal" ? undefined : this.constants.evaluate(node);
    if (value instanceof StaticPointer) {
      this.pointers.add(value.value);
      return identifier(node, pointerName(value.value));
    }
    if (value !== undefined && typeof value !== "object") return literal(node, value);
    if (node.type === "CallExpression") return this.rewriteCall(node);
    if (node.type === "Identifier" && this.constants.imports.has(node.name)) {
      return this.fault(node, "this import is not a constant, and the library cannot use it here");
    }
    return mapChildren(node, this.rewrite);
  };

  private macroName(node: Node): string | undefined {
    const imported = node.type === "Identifier" ? this.constants.imports.get(node.name) : undefined;
    return imported?.from.endsWith("macros.ts") ? imported.name : undefined;
  }

  private rewriteCall(node: Node): Node {
    const { callee } = node;
    const name = this.macroName(callee);
    if (name === "fastEntry") return this.rewriteEntry(node);
    if (callee.type !== "MemberExpression" && !name) return mapChildren(node, this.rewrite);
    const values: Node[] = node.arguments.map(this.rewrite);
    if (name === "hasType") return macro(node, "TestType", [values[0], values[1], values[2] ?? values[1]]);
    if (name === "IsObject") {
      return macro(node, "TestType", [
        values[0],
        literal(node, FIRST_RECEIVER_TYPE),
        literal(node, LAST_RECEIVER_TYPE),
      ]);
    }
    if (name) return macro(node, PLAIN_MACROS[name], values);

    const owner = this.macroName(callee.object);
    const member: string = callee.property.name;
    if (owner === "kernel") return this.intrinsic(node, member, values);
    if (owner !== "host") return this.fault(node, "a guest could replace this method; use Call");
    if (!this.hostFunctions.includes(member)) this.hostFunctions.push(member);
    return macro(node, "CallHost", [literal(node, this.hostFunctions.indexOf(member)), ...values]);
  }

  intrinsic(node: Node, name: string, values: Node[]): Node {
    const index = this.tables.intrinsicIndex(name, values.length);
    if (index === undefined) return this.fault(node, `no kernel function ${name} takes ${values.length} values`);
    return macro(node, "CallIntrinsic", [literal(node, index), ...values]);
  }

  private rewriteEntry(node: Node): Node {
    const imported = this.constants.imports.get(node.arguments[0].name);
    const index = imported && this.tables.entryIndex(imported.name, imported.from);
    return index ? macro(node, "Entry", [literal(node, index)]) : this.fault(node, "this is no kernel function");
  }

  private fault(node: Node, message: string): Node {
    const file = /\/\/ (\S+)/.exec(this.source.slice(this.source.lastIndexOf("\n// library", node.start)))?.[1];
    this.faults.push(`${file}: ${message}: ${this.source.slice(node.start, node.end).split("\n")[0]}`);
    return identifier(node, "undefined");
  }
}

const pointerName = (pointer: number): string => `static object ${pointer}`;

/** Gives the exports their fixed slots. */
function exportedSlots(program: Node): Map<string, number> {
  const slots = new Map<string, number>();
  for (const statement of program.body) {
    if (statement.type !== "ExportNamedDeclaration") continue;
    for (const { local, exported } of statement.specifiers) {
      slots.set(local.name, Library[exported.name as keyof typeof Library]);
    }
  }
  return slots;
}

export async function linkLibrary(source: string, tables: KernelTables): Promise<LinkedLibrary & { faults: string[] }> {
  const program = parse(source, { sourceType: "module" }) as Node;
  const slots = exportedSlots(program);
  program.body = program.body.filter((statement: Node) => statement.type !== "ExportNamedDeclaration");
  const constants = await Constants.of(program);
  const linker = new Linker(source, constants, tables);
  const librarySlots = Object.keys(Library);
  const declare = (id: Node): Node => {
    if (!slots.has(id.name)) slots.set(id.name, librarySlots.push(id.name) - 1);
    return id;
  };

  const functions: Node[] = [];
  const statements: Node[] = [];
  for (const statement of program.body) {
    if (statement.type === "FunctionDeclaration") {
      declare(statement.id);
      functions.push({
        ...statement,
        params: statement.params.map(linker.rewrite),
        body: linker.rewrite(statement.body),
      });
    } else if (statement.type === "VariableDeclaration") {
      for (const { id, init } of statement.declarations) {
        if (constants.isFolded(id.name) && !slots.has(id.name)) continue;
        declare(id);
        if (init) statements.push(assign(id, linker.rewrite(init)));
      }
    } else if (statement.type !== "ImportDeclaration") statements.push(linker.rewrite(statement));
  }
  inlineHelpers(functions, constants.reassigned);
  const closures = functions.map((node) =>
    assign(node.id, { ...node, type: "FunctionExpression", id: null, expression: false }),
  );
  const pointers = [...linker.pointers].map((pointer) => {
    const value = linker.intrinsic(program, "staticObject", [literal(program, pointer)]);
    return assign(declare(identifier(program, pointerName(pointer))), value);
  });

  const script = make(program, "Program", { sourceType: "script", body: [...pointers, ...closures, ...statements] });
  const slotOf = (name: string): number => {
    if (!slots.has(name)) linker.faults.push(`the library has no ${name}, and no globals`);
    return slots.get(name) ?? 0;
  };
  const code = generateLibrary(script as unknown as Program, { source, slotOf });
  const mutableSlots = [...constants.reassigned].flatMap((name) => slots.get(name) ?? []);
  return { code, librarySlots, mutableSlots, hostFunctions: linker.hostFunctions, faults: linker.faults };
}
