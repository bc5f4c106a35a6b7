// Programs whose result a compiler once changed. Node says what each must give.
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { withoutNatives } from "./fuzz/modes.ts";

/** `hot` calls a function until it has been optimized twice: once on the feedback, and once on what then failed. */
const PRELUDE = `
  const attempt = (f, values) => { try { return f(...values) } catch (error) { return error.name } };
  const hot = (f, ...values) => [0, 1, 2, 3].map((round) => {
    if (round > 1) %OptimizeFunctionOnNextCall(f);
    return attempt(f, values);
  });`;

const PROGRAMS = {
  "a variable in its dead zone": `hot(() => { const read = () => late; read(); let late })`,

  "a general operator changes what was loaded": `
    hot(() => { let count = 0; ({ valueOf() { count++ } }) % 1; return count })`,
  "a general store changes what was loaded": `
    const store = (object, key, value) => { object[key] = value };
    store({}, "x", 1); store({}, 0, 1);
    hot(() => { const array = []; store(array, "length", 4); return array.length })`,
  "a general operator in a loop changes what the loop loads": `
    const point = { x: 0, valueOf() { return this.x++ } };
    hot((point) => { let sum = 0; for (let i = 0; i < 3; i++) sum += point.x + point; return sum }, point)`,

  "loops that start at one instruction": `
    hot((n) => { let turns = 0; do do turns++; while (n-- % 3); while (n > 0); return turns }, 8)`,
  "the same, taken over from a loop inside them": `
    let turns = 0;
    for (;;) { do { for (let i = 0; i < 3; i++) { turns++; %OptimizeOsr() } if (turns % 2) break } while (turns % 5); if (turns > 40) break }
    turns`,

  "the collector replaces a string with its interned twin": `
    const table = { abcd: 1 };
    const fresh = (tail) => { const key = "ab" + tail; table[key]; return key };
    const count = (key, n) => {
      let hits = 0;
      for (let i = 0; i < n; i++) { if (key === "abcd") hits++; table.kept = [i, i, i, i] }
      return hits;
    };
    hot(count, fresh("cd"), 2);
    count(fresh("cd"), 500000)`,
  "the same, when the string is a constant of the code": `
    const table = { abcd: 1 };
    const matches = ((key) => (table[key], () => key === "abcd"))("ab" + "cd".slice(0));
    [hot(matches), void %CollectGarbage(0), void %CollectGarbage(0), matches()]`,

  "an index that is the length itself": `
    const write = (view, index, really) => { if (really) view[index] = 7 };
    const bytes = new Uint8Array(8), view = bytes.subarray(0, 4);
    write(view, 0, true);
    const append = (view, really) => { if (0 < view.length) write(view, view.length, really) };
    hot(append, view, false);
    append(view, true);
    [...bytes]`,

  "a getter gives a loop's variable, which is then called": `
    Object.defineProperty(Function.prototype, "self", { get() { return this } });
    const one = () => 1, two = () => 2;
    hot(() => { let digits = ""; for (let i = 0, f = one; i < 3; i++, f = two) digits += f.self(); return digits })`,
  "a long chain of calls that are bound to each other": `
    let chain = () => 1;
    for (let i = 0; i < 3000; i++) chain = Function.prototype.call.bind(chain);
    const head = chain;
    hot(() => head())`,
  "a huge key at many sites": `
    const object = { ["x".repeat(2e7)]: 1 };
    hot(new Function("o", "k", "return 0" + " + o[k]".repeat(400)), object, Object.keys(object)[0])`,

  "a removed object has a property called unused": `
    function Empty() {}
    const counts = [0];
    const make = (number, keeps) => {
      const object = new Empty();
      if (number) { object.unused = number + 0.5; counts[0]++; if (keeps) return Object(object) } else object.other = "";
    };
    make(1, false); make(0, false);
    hot(make, 1, false);
    hot((object) => object.unused + 1, make(1, true))`,

  "-0 meets an unsigned number": `hot((x) => (x > 2 ? x >>> 0 : -0), 1)`,
  "a sum that rounds at 2 ** 53": `
    hot((x, y) => ((x & 0x4000000) * (y & 0x8000000) + 1) | 0, 0x4000000, 0x8000000)`,
};

test.each(Object.entries(PROGRAMS))("%s", (_, program) => {
  const isolate = new Isolate({ flags: { "allow-natives-syntax": true } });
  const tiers = [];
  isolate.on("tier", ({ tier }) => tiers.push(tier));
  const source = `${PRELUDE}\n${program}`;
  expect(isolate.createContext().evalSync(source)).toEqual(structuredClone(runInNewContext(withoutNatives(source))));
  expect(tiers).toContain("optimizer");
});
