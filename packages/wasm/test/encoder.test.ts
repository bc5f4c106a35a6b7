import fc from "fast-check";
import { expect, test } from "vitest";
import { Access, Atomic, F64, I32, I64, Instr, Lane, ModuleBuilder, Simd } from "../src/index.ts";

function build(parameters, results, write, memory = new WebAssembly.Memory({ initial: 1 })) {
  const module = new ModuleBuilder();
  module.importMemory("env", "memory");
  const twice = module.importFunction("env", "twice", [I32], [I32]);
  const main = module.addFunction("máin", parameters, results);
  write(main, module, twice);
  module.exportFunction("main", main.index);
  const imports = { env: { memory, twice: (n) => n * 2 } };
  return new WebAssembly.Instance(new WebAssembly.Module(module.encode()), imports).exports;
}

test("constants survive encoding", () => {
  const constants = fc.property(fc.integer(), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.double(), (a, b, c) => {
    expect(build([], [I32, I64, F64], (f) => f.i32Const(a).i64Const(b).f64Const(c)).main()).toEqual([a, b, c]);
  });
  fc.assert(constants, { seed: 1 });
});

test("labels find their depth", () => {
  const { main } = build([I32], [I32], (f, _module, twice) => {
    const [other, one, zero] = [f.block(), f.block(), f.block()];
    f.localGet(0).brTable([zero, one], other).end(zero).i32Const(10).return();
    f.end(one).i32Const(11).return();
    f.end(other).localGet(0).returnCall(twice);
  });
  expect([0, 1, 7].map((n) => main(n))).toEqual([10, 11, 14]);
});

test("a label that has ended is refused", () => {
  const f = new ModuleBuilder().addFunction("f", [], []);
  const label = f.block();
  f.end().block();
  expect(() => f.br(label)).toThrow("has ended");
});

test("prefixed instructions", () => {
  const { main } = build([F64], [I32], (f) => {
    f.i32Const(0).localGet(0).op(Instr.i32TruncSatF64S).op(Simd.i32x4Splat).access(Access.v128Store, 256);
    f.i32Const(256).i32Const(5).access(Atomic.i32RmwAdd, 4).op(Instr.drop);
    f.i32Const(256).access(Access.v128Load).op(Simd.i32x4Neg).lane(Lane.i32x4ExtractLane, 1);
  });
  expect(main(3.9)).toBe(-8);
});

test("calls go through an exported table", () => {
  const { main, table } = build([I32], [I32], (f, module) => {
    module.exportTable("table", module.addTable({ minimum: 1 }));
    f.localGet(0)
      .i32Const(0)
      .callIndirect(module.type([I32], [I32]));
  });
  table.set(0, build([I32], [I32], (f) => f.localGet(0).op(Instr.i32Popcnt)).main);
  expect(main(7)).toBe(3);
});

test("traps show the function's name", () => {
  const { main } = build([], [], (f) => f.op(Instr.unreachable));
  expect(main).toThrow(expect.objectContaining({ stack: expect.stringContaining("máin") }));
});
