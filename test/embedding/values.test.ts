import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DataCloneError, evaluate, GuestError, Isolate } from "../../src/index.ts";
import { caught, contextWith } from "./support.ts";

describe("evaluate", () => {
  test("needs no set-up", () => expect(evaluate("price * 2", { globals: { price: 21 } })).toBe(42));
  test("shares nothing between calls", () => {
    evaluate("Object.prototype.leak = 1; globalThis.kept = 2");
    expect(evaluate("[({}).leak, typeof kept]")).toEqual([undefined, "undefined"]);
  });
  test("gives functions that stay usable", () => {
    const add = evaluate("let total = 0; (n) => (total += n)");
    evaluate("1");
    expect([add(2), add(3)]).toEqual([2, 5]);
  });
  test("has only the ECMAScript globals", () => {
    expect(evaluate("[typeof console, typeof process, typeof setTimeout, typeof require]")).toEqual(
      Array(4).fill("undefined"),
    );
  });
  test("names a bad argument", () => {
    expect(() => evaluate("1", { timeout: 5 })).toThrow('There is no option "timeout"');
    expect(() => contextWith().evalSync("1", { limits: { memoryMb: 8 } })).toThrow("belong to the isolate");
    expect(() => new Isolate().createContext({ limits: {} })).toThrow("Give it to an isolate or a call");
    expect(() => new Isolate({ determinstic: true })).toThrow('There is no option "determinstic" for an isolate');
    expect(() => new Isolate({ globals: {} })).toThrow("Give it to a context");
    expect(() => new Isolate({ tiers: ["baseline"] })).toThrow("a list of compilers");
    expect(() => new Isolate().on("teir", () => {})).toThrow('There is no event "teir"');
    expect(() => contextWith(new Map())).toThrow("the properties of an object");
    expect(() => contextWith().evalSync("1", "name.js")).toThrow("must be an object, not string");
    expect(() => contextWith().evalSync("1", { signal: new AbortController() })).toThrow("must be an AbortSignal");
    expect(() => contextWith().compileFunction("1", { limits: {} })).toThrow("Give it to an isolate or a call");
    expect(() => evaluate(5)).toThrow("The source must be a string");
    expect(() => evaluate("1", { limits: { cpu: 5 } })).toThrow('There is no limit "cpu"');
    expect(() => evaluate("1", { limits: { cpuMs: Number.NaN } })).toThrow("limits.cpuMs must be at least");
  });
});

describe("copying", () => {
  const identity = contextWith().evalSync("(value) => value");
  const holey = [1, 2, 3];
  delete holey[1];
  const sparse = [];
  sparse[4_000_000_000] = "far";

  test.each([
    -0,
    Number.NaN,
    2 ** 30,
    -(2n ** 100n),
    "\ud800 lone é",
    new Date(1e12),
    /a(?<b>.)/giu,
    new Map([[{ a: 1 }, new Set([[1], 2])]]),
    new Float64Array([1.5, -0]),
    new DataView(new ArrayBuffer(8), 2, 4),
    Object(5n),
    JSON.parse('{"__proto__": 1, "7": 2}'),
    Symbol.for("shared"),
  ])("keeps %o", (value) => expect(identity(value)).toStrictEqual(value));

  test("keeps holes", () => {
    expect(Object.keys(identity(holey))).toEqual(["0", "2"]);
    expect(Object.entries(identity(sparse))).toEqual([["4000000000", "far"]]);
  });

  test("keeps cycles and sharing", () => {
    const buffer = new ArrayBuffer(4);
    const node = { bytes: new Uint8Array(buffer), words: new Uint16Array(buffer, 2) };
    node.self = node;
    const copy = identity(node);
    expect(copy.self).toBe(copy);
    expect(copy.bytes.buffer).toBe(copy.words.buffer);
  });

  test("keeps errors, without the host's stack", () => {
    const copy = identity(new RangeError("far", { cause: { code: 7 } }));
    expect([copy instanceof RangeError, copy.message, copy.cause]).toEqual([true, "far", { code: 7 }]);
    expect(copy.stack).not.toContain("embedding.test");
  });

  test("takes any depth", () => {
    let list = null;
    for (let n = 0; n < 100_000; n++) list = { next: list };
    let length = 0;
    for (let node = identity(list); node; node = node.next) length++;
    expect(length).toBe(100_000);
  });

  test("does not show a guest the rest of a Buffer's pool", () => {
    expect(evaluate("data.buffer.byteLength", { globals: { data: Buffer.from("abc") } })).toBe(3);
  });

  test.each([0, 63, 64, 65, 9000])("keeps text of any kind, after %i characters", (length) => {
    for (const end of ["a", "é", "\x80", "\xc3\xa9", "\ufeff", "\ufffd", "\udc00", "😀", "\0"]) {
      for (const text of ["x".repeat(length) + end, end + "x".repeat(length)]) expect(identity(text)).toBe(text);
    }
  });

  test.each([4, 64])("keeps whether a view tracks a buffer that can grow to %i bytes", (maxByteLength) => {
    const buffer = new ArrayBuffer(4, { maxByteLength });
    const views = [new Uint8Array(buffer), new Uint8Array(buffer, 0, 4)];
    expect(evaluate("views[0].buffer.resize(2); views.map((view) => view.length)", { globals: { views } })).toEqual([
      2, 0,
    ]);
  });

  test("keeps the named properties of a long array", () => {
    expect(identity(Object.assign(Array(5000).fill(0), { total: 7 })).total).toBe(7);
  });

  test("survives an object that changes while it is copied", () => {
    const source = `const error = Object.defineProperty(new Error(), "message", { get() { delete box.b; return "m" } });
      const box = { error, b: 1.5, c: 2 }; box`;
    expect(evaluate(source)).toEqual({ error: new Error("m"), c: 2 });
  });

  test("names what it cannot copy", () => {
    expect(() => evaluate("Symbol.for('never sent in')")).toThrow(DataCloneError);
    expect(() => identity([].keys())).toThrow("Array Iterator cannot be copied");
    expect(() => identity(1n << 2_000_000n)).toThrow("A BigInt of more than");
    expect(() => evaluate("new WeakMap()")).toThrow(DataCloneError);
    expect(() => identity(new WeakSet())).toThrow("A WeakSet cannot be copied");
  });

  test("agrees with structuredClone", () => {
    const options = {
      withBigInt: true,
      withDate: true,
      withMap: true,
      withSet: true,
      withTypedArray: true,
      withSparseArray: true,
      withBoxedValues: true,
    };
    const property = fc.property(fc.anything(options), (value) => {
      expect(identity(value)).toStrictEqual(structuredClone(value));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("functions", () => {
  test("a host method gets its own object, and a guest method its own", () => {
    const account = {
      balance: 5,
      read() {
        return this.balance;
      },
    };
    const context = contextWith({ account });
    account.balance = 6;
    expect(context.evalSync("account.read()")).toBe(6);
    const counter = context.evalSync("({ n: 0, next() { return ++this.n } })");
    expect([counter.next(), counter.next()]).toEqual([1, 2]);
  });

  test("keep their identity", () => {
    const listener = () => {};
    const context = contextWith({ same: (a, b) => a === b, echo: (value) => value, listener });
    expect(context.evalSync("const f = () => {}; [same(f, f), echo(f) === f]")).toEqual([true, true]);
    expect(context.evalSync("listener")).toBe(listener);
  });

  test("lead to nothing of the host's", () => {
    const fail = () => {
      throw Object.assign(new TypeError("no"), { path: "/secret" });
    };
    const source = `let seen; try { fail() } catch (e) { seen = e }
      [fail.constructor("return typeof process")(), seen instanceof TypeError, seen.path, seen.stack.includes("embedding")]`;
    expect(contextWith({ fail }).evalSync(source)).toEqual(["undefined", true, undefined, false]);
  });

  test("let the guest's own exception pass through the host", () => {
    const context = contextWith({ run: (action) => action() });
    expect(context.evalSync("const token = {}; try { run(() => { throw token }) } catch (e) { e === token }")).toBe(
      true,
    );
  });

  test("turn endless recursion through the host into a RangeError", () => {
    const context = contextWith({ run: (action) => action() });
    expect(context.evalSync("const f = () => run(f); try { f() } catch (e) { e.name }")).toBe("RangeError");
    expect(context.evalSync("1 + 1")).toBe(2);
  });
});

describe("errors", () => {
  test("a throw has the guest's name, stack and place", () => {
    const error = caught(() => contextWith().evalSync("const user = {};\nuser.save();", { filename: "rules.js" }));
    expect(error).toBeInstanceOf(GuestError);
    expect([error.guestName, error.message]).toEqual(["TypeError", "user.save is not a function"]);
    expect(error.stack).toContain("rules.js:2:6");
    expect(error.location).toMatchObject({ script: "rules.js", line: 2 });
  });
  test("so does a syntax error", () => {
    expect(caught(() => evaluate("let a;\nlet a;"))).toMatchObject({ guestName: "SyntaxError", location: { line: 2 } });
  });
  test("any value can be thrown", () => expect(caught(() => evaluate("throw { code: 7 }")).value).toEqual({ code: 7 }));
});
