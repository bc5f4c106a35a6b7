import { ByteBuffer, sizeOfUnsigned } from "./byte-buffer.ts";
import { FunctionBuilder } from "./function-builder.ts";
import { F64, FUNCREF, I32, type Limits, type Link, type ValueType } from "./types.ts";

const Kind = { function: 0, table: 1, memory: 2, global: 3 } as const;

const ACTIVE_EXPRESSIONS_AT_ZERO = [4, 0x41, 0, 0x0b];
const ACTIVE_FUNCTIONS = 2;
const AT_ZERO = [0x41, 0, 0x0b];
/** Room for all of a small module but its code, so that no buffer has to grow. */
const USUAL_OVERHEAD = 2048;
const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** A section that is a counted list of entries. */
class Section {
  count = 0;
  private readonly id: number;
  private readonly entries: ByteBuffer;

  constructor(id: number, capacity = 64) {
    this.id = id;
    this.entries = new ByteBuffer(capacity);
  }

  add(): ByteBuffer {
    this.count++;
    return this.entries;
  }

  writeTo(out: ByteBuffer): void {
    if (this.count === 0) return;
    out.byte(this.id);
    out.unsigned(sizeOfUnsigned(this.count) + this.entries.length);
    out.unsigned(this.count);
    out.bytes(this.entries.view());
  }
}

const valueTypesOf = (letters: string): ValueType[] => [...letters].map((letter) => (letter === "d" ? F64 : I32));

function writeLimits(out: ByteBuffer, { minimum, maximum, shared }: Limits): void {
  out.byte((maximum === undefined ? 0 : 1) | (shared ? 2 : 0));
  out.unsigned(minimum);
  if (maximum !== undefined) out.unsigned(maximum);
}

function writeTable(out: ByteBuffer, limits: Limits): void {
  out.byte(FUNCREF);
  writeLimits(out, limits);
}

/** Assembles a module. Imports are numbered first, so those of a kind must all come before its definitions. */
export class ModuleBuilder {
  readonly functions: FunctionBuilder[] = [];
  /** The name of every function, imported or defined, by index. */
  readonly functionNames: string[] = [];
  /** By slot. */
  readonly linkedNames: string[] = [];
  private readonly links = new Map<string, Link>();
  private readonly linkedGlobals: number[] = [];
  /** By a type's bytes, and by its letters too if a link has it. */
  private readonly typeIndices = new Map<string, number>();
  private readonly types = new Section(1);
  private readonly imports = new Section(2, USUAL_OVERHEAD);
  private readonly declarations = new Section(3);
  private readonly tables = new Section(4);
  private readonly globals = new Section(6);
  private readonly exports = new Section(7);
  private readonly elements = new Section(9);
  private globalCount = 0;

  /** The index of a function type, for `callIndirect` and for blocks. */
  type(parameters: readonly ValueType[], results: readonly ValueType[]): number {
    const key = String.fromCharCode(...parameters, 0, ...results);
    let index = this.typeIndices.get(key);
    if (index === undefined) {
      index = this.types.count;
      this.typeIndices.set(key, index);
      const out = this.types.add();
      out.byte(0x60);
      out.sized(parameters);
      out.sized(results);
    }
    return index;
  }

  importFunction(
    module: string,
    name: string,
    parameters: readonly ValueType[],
    results: readonly ValueType[],
  ): number {
    if (this.functions.length > 0) throw new Error(`${name} is imported after a function was defined`);
    this.addImport(module, name, Kind.function).unsigned(this.type(parameters, results));
    return this.functionNames.push(name) - 1;
  }

  /**
   * Imports a wasm function of another module into a table of this one's own, for `callLinked`. It can be done at any
   * time, and it costs next to nothing, where V8 compiles a wrapper for each type of function that a module imports.
   * `type` has a letter for each parameter and result, as in "iid:i", with `d` for f64. A name is linked only once.
   */
  linkFunction(module: string, name: string, type: string): Link {
    const known = this.links.get(name);
    if (known !== undefined) return known;
    if (this.globals.count + this.tables.count > 0) throw new Error(`${name} is linked beside a table or a global`);
    this.addImport(module, name, Kind.global).bytes([FUNCREF, 0]);
    this.linkedGlobals.push(this.globalCount++);
    const link = { slot: this.linkedNames.push(name) - 1, type: this.typeOfLetters(type) };
    this.links.set(name, link);
    return link;
  }

  importMemory(module: string, name: string, limits: Limits = { minimum: 0 }): void {
    writeLimits(this.addImport(module, name, Kind.memory), limits);
  }

  /** Imports an immutable i32, which the host can give as a plain number. */
  importGlobal(module: string, name: string): number {
    if (this.globals.count > 0) throw new Error(`${name} is imported after a global was defined`);
    this.addImport(module, name, Kind.global).bytes([I32, 0]);
    return this.globalCount++;
  }

  addTable(limits: Limits): number {
    writeTable(this.tables.add(), limits);
    return this.tables.count - 1;
  }

  /** Defines a table that starts with these functions. */
  addTableOf(functions: readonly number[]): number {
    const table = this.addTable({ minimum: functions.length, maximum: functions.length });
    const out = this.elements.add();
    out.byte(ACTIVE_FUNCTIONS);
    out.unsigned(table);
    out.bytes([...AT_ZERO, Kind.function]);
    out.unsigned(functions.length);
    for (const index of functions) out.unsigned(index);
    return table;
  }

  /** Defines a mutable i32 global. */
  addGlobal(initial: number): number {
    const out = this.globals.add();
    out.bytes([I32, 1, 0x41]);
    out.signed(initial);
    out.byte(0x0b);
    return this.globalCount++;
  }

  /** Declares a function. Its body can be written at any time before `encode`. */
  addFunction(name: string, parameters: readonly ValueType[], results: readonly ValueType[]): FunctionBuilder {
    const builder = new FunctionBuilder(this.functionNames.push(name) - 1, name, parameters, results);
    this.declarations.add().unsigned(this.type(parameters, results));
    this.functions.push(builder);
    return builder;
  }

  exportFunction(name: string, index: number): void {
    this.addExport(name, Kind.function, index);
  }

  exportTable(name: string, index: number): void {
    this.addExport(name, Kind.table, index);
  }

  /** The binary. `names` adds the section that profilers and stack traces read. */
  encode({ names = true }: { names?: boolean } = {}): Uint8Array<ArrayBuffer> {
    const capacity = this.functions.reduce((total, { code }) => total + code.length, USUAL_OVERHEAD);
    const code = new Section(10, capacity);
    const body = new ByteBuffer(capacity);
    for (const builder of this.functions) {
      body.length = 0;
      builder.encode(body);
      code.add().sized(body.view());
    }
    const [tables, elements] = this.linkedGlobals.length === 0 ? [this.tables, this.elements] : this.tableOfLinks();
    const out = new ByteBuffer(capacity);
    out.bytes(HEADER);
    for (const section of [
      this.types,
      this.imports,
      this.declarations,
      tables,
      this.globals,
      this.exports,
      elements,
      code,
    ]) {
      section.writeTo(out);
    }
    if (names) this.writeNames(out);
    return out.view();
  }

  private typeOfLetters(letters: string): number {
    let index = this.typeIndices.get(letters);
    if (index === undefined) {
      const [parameters, results] = letters.split(":").map(valueTypesOf);
      index = this.type(parameters, results);
      this.typeIndices.set(letters, index);
    }
    return index;
  }

  private tableOfLinks(): [tables: Section, elements: Section] {
    const { length } = this.linkedGlobals;
    const tables = new Section(4);
    writeTable(tables.add(), { minimum: length, maximum: length });
    const elements = new Section(9);
    const segment = elements.add();
    segment.bytes(ACTIVE_EXPRESSIONS_AT_ZERO);
    segment.unsigned(length);
    for (const global of this.linkedGlobals) {
      segment.byte(0x23);
      segment.unsigned(global);
      segment.byte(0x0b);
    }
    return [tables, elements];
  }

  private writeNames(out: ByteBuffer): void {
    const functionNames = new Section(1);
    this.functionNames.forEach((name, index) => {
      const entry = functionNames.add();
      entry.unsigned(index);
      entry.name(name);
    });
    const custom = new ByteBuffer();
    custom.name("name");
    functionNames.writeTo(custom);
    out.byte(0);
    out.sized(custom.view());
  }

  private addImport(module: string, name: string, kind: number): ByteBuffer {
    const out = this.imports.add();
    out.name(module);
    out.name(name);
    out.byte(kind);
    return out;
  }

  private addExport(name: string, kind: number, index: number): void {
    const out = this.exports.add();
    out.name(name);
    out.byte(kind);
    out.unsigned(index);
  }
}
