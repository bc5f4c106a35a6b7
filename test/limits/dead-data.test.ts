// Feedback and compiled code remember closures and prototypes, which must not count as the guest's data.
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

const createContext = () => new Isolate({ limits: { memoryMb: 12 } }).createContext();
const HALF = "new Uint8Array(6 << 20).length";

test.each([
  ["a built-in's callback", "[1].forEach(() => fill(data))"],
  ["a job", "Promise.resolve().then(() => fill(data))"],
  ["a callback of a function that lives on", "run(() => fill(data))"],
  ["the last thrower", "try { (() => { throw data.length })() } catch {} fill(data)"],
  ["a getter", "class Holder { get x() { return data } } read(new Holder); read(new Holder); fill(data)"],
])("what filled the heap is freed, though %s could reach it", (_, body) => {
  const context = createContext();
  context.evalSync("var run = (f) => f(), read = (o) => o.x, fill = (list) => { for (;;) list.push({}) }");
  expect(() => context.evalSync(`(() => { const data = []; ${body} })()`)).toThrow(/out of memory/);
  expect(context.evalSync(HALF)).toBe(6 << 20);
});

test("a guest does not run out of memory for what only compiled code holds, and that code's functions go on", () => {
  const context = createContext();
  context.evalSync(`
    function sum(f) { let total = 0; for (let i = 0; i < 1000; i++) total += f(i); return total }
    var template = () => () => ((strings) => strings)\`text\`, strings = template()();
    function job() {
      const data = new Uint8Array(6 << 20).fill(1), at = (i) => data[i];
      let total = 0;
      for (let i = 0; i < 3000; i++) total += sum(at);
      return total;
    }`);
  for (let round = 0; round < 3; round++) expect(context.evalSync("job()")).toBe(3e6);
  expect(context.evalSync(`[${HALF}, template()() === strings]`)).toEqual([6 << 20, true]);
});

test("a running function lets go of a closure that it once called", () => {
  const source = `
    const make = () => { const data = new Uint8Array(6 << 20); return () => data.length };
    const use = () => { let f = make(); const length = f(); f = 0; return length + ${HALF} };
    use()`;
  expect(createContext().evalSync(source)).toBe(12 << 20);
});
