/**
 * The bytecode of every function of a source, made at build time, so that running it needs neither parser nor
 * generator. It is text with a line for each function, which is decoded at that function's first call. It is trusted,
 * and good only with the build that made it.
 */

import { parser } from "@flatplane/parser";
import type { Bytecode, Constant, FunctionCode, Primitive, ScopeInfo } from "./compiled.ts";
import { generator } from "./generator.ts";

/** JSON lacks the other primitives, which are tagged. */
type Packed = string | number | boolean | null | [tag: string, ...parts: unknown[]];
type PackedFunction = [string, number, number, number, number, number, number, PackedBody | null];
type PackedBody = [number[], Packed[], number, number, number, number, readonly number[], number[]];
/** Each is a parent's number and the scope's text. Numbers go on from those of the function's own outer scopes. */
type PackedScopes = [number, string][];

const keyOf = ({ parseStart, flags }: FunctionCode): string => `${parseStart}:${flags}`;

function chainOf(scope: ScopeInfo | null): (ScopeInfo | null)[] {
  return scope ? [...chainOf(scope.parent), scope] : [null];
}

class Packer {
  readonly newScopes: PackedScopes = [];
  readonly lazyFunctions: FunctionCode[] = [];
  private readonly scopes: (ScopeInfo | null)[];

  constructor(outerScope: ScopeInfo | null) {
    this.scopes = chainOf(outerScope);
  }

  function(code: FunctionCode): PackedFunction {
    const { name, length, flags, start, end, parseStart, outerScope, bytecode } = code;
    if (!bytecode) this.lazyFunctions.push(code);
    return [name, length, flags, start, end, parseStart, this.scope(outerScope), bytecode ? this.body(bytecode) : null];
  }

  body({
    code,
    constants,
    flags,
    parameterCount,
    registerCount,
    feedbackWords,
    handlers,
    positions,
  }: Bytecode): PackedBody {
    const packed = constants.map((constant) => this.constant(constant));
    return [[...code], packed, flags, parameterCount, registerCount, feedbackWords, handlers, [...positions]];
  }

  private scope(scope: ScopeInfo | null): number {
    if (scope && !this.scopes.includes(scope)) {
      this.newScopes.push([this.scope(scope.parent), scope.encoded]);
      this.scopes.push(scope);
    }
    return this.scopes.indexOf(scope);
  }

  private constant(value: Constant | Primitive): Packed {
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", `${value}`];
    if (Object.is(value, -0)) return ["number", "-0"];
    if (typeof value === "number" && !Number.isFinite(value)) return ["number", `${value}`];
    if (value === null || typeof value !== "object") return value;
    switch (value.kind) {
      case "function":
        return ["function", this.function(value.function)];
      case "keys":
        return ["keys", value.keys];
      case "elements":
        return ["elements", value.elements.map((element) => this.constant(element))];
      case "scope":
        return ["scope", this.scope(value.scope)];
    }
  }
}

class Unpacker {
  private readonly scopes: (ScopeInfo | null)[];

  constructor(outerScope: ScopeInfo | null, newScopes: PackedScopes) {
    this.scopes = chainOf(outerScope);
    for (const scope of newScopes) this.scopes.push({ parent: this.scopes[scope[0]], encoded: scope[1] });
  }

  // These index their lists, since destructuring is slow in code that the host has not optimized.

  function(packed: PackedFunction): FunctionCode {
    return {
      name: packed[0],
      length: packed[1],
      flags: packed[2],
      start: packed[3],
      end: packed[4],
      parseStart: packed[5],
      outerScope: this.scopes[packed[6]],
      bytecode: packed[7] ? this.body(packed[7]) : undefined,
    };
  }

  body(packed: PackedBody): Bytecode {
    return {
      code: new Uint8Array(packed[0]),
      constants: packed[1].map(this.constant) as Constant[],
      flags: packed[2],
      parameterCount: packed[3],
      registerCount: packed[4],
      feedbackWords: packed[5],
      handlers: packed[6],
      positions: new Uint8Array(packed[7]),
    };
  }

  private readonly constant = (packed: Packed): Constant | Primitive => {
    if (packed === null || typeof packed !== "object") return packed;
    const part = packed[1];
    switch (packed[0]) {
      case "function":
        return { kind: "function", function: this.function(part as PackedFunction) };
      case "keys":
        return { kind: "keys", keys: part as string[] };
      case "elements":
        return { kind: "elements", elements: (part as Packed[]).map(this.constant) as Primitive[] };
      case "scope":
        return { kind: "scope", scope: this.scopes[part as number]! };
      case "bigint":
        return BigInt(part as string);
      case "number":
        return Number(part);
      default:
        return undefined;
    }
  };
}

/** `source` is the body of a function with these parameters. */
export function createCodeCache(source: string, parameters: readonly string[]): string {
  const summaries = new Map();
  const program = parser.parse(source, { lazy: true, allowReturn: true, allowNewTarget: true, summaries });
  const top = new Packer(null);
  const packedTop = top.function(generator.generateTopLevel(program, { kind: "commonjs", source, parameters }));
  const lines = [JSON.stringify([top.newScopes, packedTop])];
  const lineOf: Record<string, number> = {};
  const { lazyFunctions } = top;
  for (const lazy of lazyFunctions) {
    // A function that is generated twice may have other scopes each time, so it is left to the generator.
    const isRepeated = keyOf(lazy) in lineOf;
    lineOf[keyOf(lazy)] = isRepeated ? 0 : lines.length;
    const packer = new Packer(lazy.outerScope);
    const body = packer.body(generator.generateFunction(lazy, { source, parser, summaries }));
    lines.push(JSON.stringify([packer.newScopes, body]));
    lazyFunctions.push(...packer.lazyFunctions);
  }
  return [...lines, JSON.stringify(lineOf)].join("\n");
}

export class CodeCache {
  private readonly lines: string[];
  private readonly lineOf: Record<string, number | undefined>;

  constructor(text: string) {
    this.lines = text.split("\n");
    this.lineOf = JSON.parse(this.lines.pop()!);
  }

  topLevel(): FunctionCode {
    const line: [PackedScopes, PackedFunction] = JSON.parse(this.lines[0]);
    return new Unpacker(null, line[0]).function(line[1]);
  }

  bodyOf(lazy: FunctionCode): Bytecode | undefined {
    const index = this.lineOf[keyOf(lazy)];
    if (!index) return undefined;
    const line: [PackedScopes, PackedBody] = JSON.parse(this.lines[index]);
    return new Unpacker(lazy.outerScope, line[0]).body(line[1]);
  }
}
