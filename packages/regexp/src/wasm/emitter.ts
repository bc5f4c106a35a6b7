/** The function being written, with the matcher's state in its locals, and the small steps that instructions share. */
import { Access, type FunctionBuilder, I32, Instr, type Label, type Link, ModuleBuilder, V128 } from "@flatplane/wasm";
import { Work } from "../program.ts";

/** The kernel's functions that machine code calls, by how many parameters they have. */
const HELPERS = { setHasHigh: 2, measureWide: 4, splitsPair: 3, matchBackreference: 7 } as const;

export class Emitter {
  readonly module = new ModuleBuilder();
  readonly code: FunctionBuilder;
  /** From code units to bytes. */
  readonly shift: number;
  readonly program = 0;
  readonly work = 1;
  readonly text: number;
  readonly length: number;
  readonly position: number;
  readonly top: number;
  readonly budget: number;
  /** The number of the place to go on from. */
  readonly place: number;
  readonly unit: number;
  readonly scratch: number;
  readonly limit: number;
  readonly vector: number;
  /** Branching here is failing. */
  backtrack!: Label;
  private readonly helpers = new Map<string, Link>();

  constructor(wide: boolean) {
    this.shift = wide ? 1 : 0;
    this.module.importMemory("env", "memory");
    for (const [name, count] of Object.entries(HELPERS)) {
      this.helpers.set(name, this.module.linkFunction("kernel", name, `${"i".repeat(count)}:i`));
    }
    this.code = this.module.addFunction("regexp", [I32, I32], [I32]);
    const local = (): number => this.code.addLocal(I32);
    this.text = local();
    this.length = local();
    this.position = local();
    this.top = local();
    this.budget = local();
    this.place = local();
    this.unit = local();
    this.scratch = local();
    this.limit = local();
    this.vector = this.code.addLocal(V128);
  }

  call(helper: keyof typeof HELPERS): FunctionBuilder {
    return this.code.callLinked(this.helpers.get(helper)!);
  }

  /** Pushes a local plus a constant. */
  plus(local: number, amount: number): FunctionBuilder {
    this.code.localGet(local);
    return amount === 0 ? this.code : this.code.i32Const(amount).op(Instr.i32Add);
  }

  add(local: number, amount: number): void {
    if (amount !== 0) this.plus(local, amount).localSet(local);
  }

  /** Reads the subject at a distance from the position. The bytes just outside a subject are readable. */
  read(access: number, distance: number): FunctionBuilder {
    this.plus(this.position, Math.min(distance, 0));
    if (this.shift) this.code.i32Const(1).op(Instr.i32Shl);
    return this.code
      .localGet(this.text)
      .op(Instr.i32Add)
      .access(access, Math.max(distance, 0) << this.shift);
  }

  readUnit(distance: number): FunctionBuilder {
    return this.read(this.shift ? Access.i32Load16U : Access.i32Load8U, distance);
  }

  loadWork(field: number): FunctionBuilder {
    return this.code.localGet(this.work).access(Access.i32Load, field);
  }

  storeWork(field: number, value: () => void): void {
    this.code.localGet(this.work);
    value();
    this.code.access(Access.i32Store, field);
  }

  loadRegister(register: number): FunctionBuilder {
    return this.loadWork(Work.registers + 4 * register);
  }

  storeRegister(register: number, value: () => void): void {
    this.storeWork(Work.registers + 4 * register, value);
  }

  push(value: () => void, tag: number): void {
    this.code.localGet(this.top);
    value();
    this.code.access(Access.i32Store).localGet(this.top).i32Const(tag).access(Access.i32Store, 4);
    this.add(this.top, 8);
  }

  pushChoice(place: number, distance = 0): void {
    this.push(() => this.plus(this.position, distance), place);
  }

  /** Runs `then` if the condition on the stack holds. */
  when(then: () => void): void {
    this.code.if();
    then();
    this.code.end();
  }

  /** Spends steps. With none left it suspends, to go on at `place` from the present position. */
  spend(steps: number, place: number): void {
    this.plus(this.budget, -steps).localTee(this.budget).i32Const(0).op(Instr.i32LeS);
    this.when(() => {
      this.pushChoice(place);
      this.code.br(this.backtrack);
    });
  }
}
