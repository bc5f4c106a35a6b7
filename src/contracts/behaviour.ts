/** What an engine must still do, whichever stage was swapped. */

import assert from "node:assert/strict";
import { GuestError, Isolate, type IsolateOptions } from "flatplane";
import { type Contract, resultOf, withIsolate } from "./contract.ts";

const PADDING = `/*${" ".repeat(300)}*/`;

/** Scripts and their completion values. */
const PROGRAMS: Record<string, [source: string, expected: unknown]> = {
  arithmetic: [
    "[1 + 2 * 3, 7 / 2, -7 % 3, 2 ** 31, 1 << 31, -1 >>> 0, 0 * -1, 1n << 70n, '1' + 1, '3' * '4']",
    [7, 3.5, -1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, -0, 1n << 70n, "11", 12],
  ],
  "completion values": ["1; if (true) { 2; var a = 3; } function f() {}", 2],
  "control flow": [
    `let log = ""; outer: for (let i = 0; i < 4; i++) for (const key in { a: 1, b: 1 }) {
      switch (i) { case 1: continue outer; case 3: break outer; default: log += key + i; }
    } do log += "!"; while (false); log`,
    "a0b0a2b2!",
  ],
  "closures, compiled at their first call": [
    `function counter(n) { return { next() { return ++n; }, peek: function () { return (() => n)(); } }; } ${PADDING}
    const all = []; for (let i = 0; i < 3; i++) all.push(counter(i)); all.map((c) => c.next() * 10 + c.peek())`,
    [11, 22, 33],
  ],
  "strict mode": [
    "function strict() { 'use strict'; return typeof this; } function sloppy() { return typeof this; } [strict(), sloppy()]",
    ["undefined", "object"],
  ],
  classes: [
    `class A { #x = 1; static made = 0; constructor() { A.made++; } get x() { return this.#x; } static has(o) { return #x in o; } }
    class B extends A { y = 2; get x() { return super.x + this.y; } } [new B().x, A.made, A.has(new B()), A.has({})]`,
    [3, 1, true, false],
  ],
  destructuring: [
    "const { a, b: [c = 3, ...d], ...e } = { a: 1, b: [, 4, 5], f: 6 }; [a, c, d, e, e?.g?.h ?? 7]",
    [1, 3, [4, 5], { f: 6 }, 7],
  ],
  exceptions: [
    `const log = []; function f() { try { null.x; } catch (e) { return e.name; } finally { log.push("finally"); } }
    log.push(f()); log`,
    ["finally", "TypeError"],
  ],
  "generators and promises": [
    `function* g() { yield 1; yield* [2, 3]; } async function* h() { for (const n of g()) yield await n * 2; }
    (async () => { const all = []; for await (const n of h()) all.push(n); return all; })()`,
    [2, 4, 6],
  ],
  "strings and patterns": [
    `[String.raw\`a\\n\${1}\`, "x-1 y-2".replace(/(?<k>\\w)-(\\d)/g, "$2$<k>"), JSON.stringify(JSON.parse('{"é":[1.5]}'))]`,
    ["a\\n1", "1x 2y", '{"é":[1.5]}'],
  ],
  "direct eval": [
    `class A { m() { return 1; } } class B extends A { #p = 2; f = eval("this.#p"); constructor() { eval("super()"); }
      m() { return eval("super.m() + this.#q() + this.f"); } #q() { return 2; } }
    function F() { eval("var made = new.target"); this.same = made === F; } [new B().m(), new F().same]`,
    [5, true],
  ],
  "new Function": ["new Function('a', 'b = 2', 'return a + b // end')(1)", 3],
  "a function's text and name": [
    "const f = async  (a) => /* c */ a; [f.toString(), f.name]",
    ["async  (a) => /* c */ a", "f"],
  ],
};

export function behaviourContract(options: IsolateOptions): Contract {
  const programs = Object.entries(PROGRAMS).map(([name, [source, expected]]) => [
    `runs ${name}`,
    async () => assert.deepEqual(await resultOf(options, source), expected),
  ]);
  return {
    ...Object.fromEntries(programs),

    "runs modules": () =>
      withIsolate(options, async (isolate) => {
        const modules = {
          a: "export let n = await 1; export default function () { n++; }",
          b: "import bump, { n } from 'a'; bump(); export const seen = n;",
        };
        assert.equal((await isolate.createContext({ modules }).import("b")).seen, 2);
      }),

    "calls the host, and is called back": () =>
      withIsolate(options, (isolate) => {
        const context = isolate.createContext({ globals: { twice: (f: (n: number) => number) => f(f(1)) } });
        assert.equal(context.evalSync("twice((n) => n * 3)"), 9);
      }),

    "keeps the lines of a stack trace": () =>
      assert.rejects(
        resultOf(options, "function inner() {\n  throw new Error('x');\n}\n\ninner();"),
        (error) => error instanceof GuestError && /inner \(\S+:2:\d+\)\n\s+at \S+:5:\d+/.test(error.stack!),
      ),

    "turns endless recursion into a RangeError": async () =>
      assert.equal(
        await resultOf(options, "const f = (n) => f(n) + 1; try { f(0) } catch (e) { e.name }"),
        "RangeError",
      ),

    "stops an endless loop, and works afterwards": () =>
      withIsolate({ ...options, limits: { fuel: 100_000 } }, (isolate) => {
        const context = isolate.createContext();
        context.evalSync("function spin(n) { let x = 0; while (n > 0) x = x + 0.5; return x; }");
        assert.throws(() => context.evalSync("for (let i = 0; i < 2000; i++) spin(0); spin(1)"), { limit: "fuel" });
        assert.equal(context.evalSync("spin(0)"), 0);
      }),

    "goes on from a snapshot": () =>
      withIsolate(options, (isolate) => {
        isolate
          .createContext()
          .evalSync(`const seen = new Map([[1, "a"]]); function get(k) { return seen.get(k); } ${PADDING}`);
        const copy = Isolate.restore(isolate.snapshot(), options);
        assert.equal(copy.contexts[0].evalSync("get(1)"), "a");
        copy.dispose();
      }),
  };
}
