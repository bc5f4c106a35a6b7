import { describe, expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { runNatives } from "./support.ts";

describe("without the flag", () => {
  const context = new Isolate().createContext();
  const padding = " ".repeat(300);

  test.each([
    "%IsSmi(1)",
    `function lazy() { return %IsSmi(1) }${padding}`,
    `function outer() { return eval("%IsSmi(1)") }${padding} outer()`,
    `new Function("return %IsSmi(1)")`,
  ])("%s is a SyntaxError", (source) => {
    expect(() => context.evalSync(source)).toThrow(expect.objectContaining({ guestName: "SyntaxError" }));
  });

  test("no name leads to one", () => {
    expect(context.evalSync(`[typeof IsSmi, "%IsSmi" in globalThis]`)).toEqual(["undefined", false]);
  });
});

test.each(["%Unknown()", "%IsSmi", "%toString()", "%1()"])("%s is a SyntaxError with the flag too", (source) => {
  expect(() => runNatives(source)).toThrow(expect.objectContaining({ guestName: "SyntaxError" }));
});

test("the remainder is still an operator, and the global object is as it was", () => {
  expect(runNatives(`const IsSmi = (n) => n; [7 %IsSmi(4), Object.keys(globalThis), eval("%IsSmi(1)")]`)).toEqual([
    3,
    [],
    true,
  ]);
});

test("a function goes through the tiers, with V8's status bits", () => {
  const source = `
    function add(a, b) { return a + b }
    const seen = [], note = () => seen.push(%GetOptimizationStatus(add));
    note();
    %PrepareFunctionForOptimization(add); add(1, 2); note();
    %CompileBaseline(add); add(1, 2); note();
    %OptimizeFunctionOnNextCall(add); note();
    add(1, 2); note();
    %DeoptimizeFunction(add); note();
    seen`;
  expect(runNatives(source)).toEqual([262145, 129, 32769, 33025, 81, 32769]);
});

test("a guard that fails drops the code", () => {
  const source = `
    const add = (a, b) => a + b;
    add(1, 2); %OptimizeFunctionOnNextCall(add);
    [add(1, 2), %ActiveTierIsTurbofan(add), add("a", 2), %ActiveTierIsIgnition(add)]`;
  expect(runNatives(source)).toEqual([3, true, "a2", true]);
});

test("%OptimizeOsr takes over a loop, and %DeoptimizeNow leaves it", () => {
  const source = `
    function loop() {
      const tiers = [];
      for (let i = 0; i < 5; i++) {
        if (i % 4 === 0) %DeoptimizeNow();
        tiers.push(%IsBeingInterpreted());
        if (i > 0) %OptimizeOsr();
      }
      return tiers;
    }
    loop()`;
  expect(runNatives(source)).toEqual([true, true, false, false, true]);
});

test("%NeverOptimizeFunction also keeps a function from being inlined", () => {
  const source = `
    const inner = () => %IsBeingInterpreted(), outer = () => inner();
    %NeverOptimizeFunction(inner);
    outer(); %OptimizeFunctionOnNextCall(inner); %OptimizeFunctionOnNextCall(outer);
    [outer(), %ActiveTierIsTurbofan(outer), %ActiveTierIsTurbofan(inner)]`;
  expect(runNatives(source)).toEqual([true, true, false]);
});

test("with no optimizer, asking for it does nothing", () => {
  const source = "const f = () => 1; f(); %OptimizeFunctionOnNextCall(f); f(); %GetOptimizationStatus(f)";
  expect(runNatives(source, { flags: { jitless: true } })).toBe(131);
});

test.each([
  ["%IsSmi(1)", true],
  ["%IsSmi(2 ** 30)", false],
  ["%HaveSameMap({ a: 1 }, { a: 2 })", true],
  ["%HaveSameMap({ a: 1, b: 1 }, { b: 1, a: 1 })", false],
  ["%HasFastProperties({ a: 1 })", true],
  ["const o = { a: 1, b: 2, c: 3 }; delete o.a; %HasFastProperties(o)", false],
  ["%HasFastProperties(1)", false],
  ["%HasSmiElements([1])", true],
  ["%HasSmiElements([1.5])", false],
  ["%HasDoubleElements([1.5])", true],
  ["%HasObjectElements([{}])", true],
  ["const a = []; a[1e6] = 1; %HasDictionaryElements(a)", true],
  ["const b = new ArrayBuffer(8); %ArrayBufferDetach(b); b.detached", true],
  ["%FlattenString('a'.repeat(20) + 'b'.repeat(20)).length", 40],
  ["const kept = [{ a: 1 }]; %CollectGarbage(0); %HeapObjectVerify(kept) && kept[0].a", 1],
])("%s", (source, expected) => expect(runNatives(source)).toBe(expected));

test.each(["%OptimizeFunctionOnNextCall(1)", "%DeoptimizeFunction(Math.abs.bind())", "%ArrayBufferDetach({})"])(
  "%s is the guest's TypeError",
  (source) => expect(runNatives(`try { ${source} } catch (error) { error.name }`)).toBe("TypeError"),
);

test("%DebugPrint describes a value, and gives it", () => {
  const lines = [];
  expect(runNatives("%DebugPrint({ x: 1 }); %DebugPrint(1.5)", { print: (text) => lines.push(text) })).toBe(1.5);
  expect(lines.join("\n").replace(/0x\w+/g, "…")).toBe(
    "DebugPrint: JSObject at …\n - shape: … Object {x}\n - elements: SmiElements[0]\nDebugPrint: HeapNumber at …: 1.5",
  );
});
