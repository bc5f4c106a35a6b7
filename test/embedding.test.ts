import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blocking, DataCloneError, evaluate, GuestError, Isolate, LimitError } from "../src/index.ts";

const contextWith = (globals = {}, options = {}) => new Isolate(options).createContext({ globals });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function caught(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("It did not throw");
}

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

describe("limits", () => {
  test.each([
    ["cpu", { cpuMs: 30 }, "for (;;);"],
    ["wall", { wallMs: 30 }, "for (;;);"],
    ["fuel", { fuel: 1e5 }, "for (;;);"],
    ["memory", { memoryMb: 16 }, "const all = []; for (;;) all.push({});"],
  ])("%s stops the guest, with no catch and no finally", (limit, limits, source) => {
    const context = contextWith({}, { limits });
    const error = caught(() =>
      context.evalSync(`var ran; (() => { try { ${source} } catch { ran = 1 } finally { ran = 2 } })()`),
    );
    expect(error).toBeInstanceOf(LimitError);
    expect(error.limit).toBe(limit);
    expect(context.evalSync("ran")).toBe(undefined);
  });

  test("leave room to free a heap that live data has filled, but only once", () => {
    const context = contextWith({}, { limits: { memoryMb: 16 } });
    const fill = () => caught(() => context.evalSync("var list; for (;;) list = { list }")).limit;
    expect(fill()).toBe("memory");
    expect(context.evalSync("Array.from({ length: 5e4 }, (_, n) => [n].length).length")).toBe(5e4);
    context.evalSync("list = null");
    for (let round = 0; round < 6; round++) expect(fill()).toBe("memory");
    expect(context.isolate.heapStatistics().limit).toBeLessThan(20 * 2 ** 20);
  });

  test("of the least memory leave room to work", () => {
    const source = "let sum = 0; for (let n = 0; n < 1e5; n++) sum += [n, { n }, 'x' + n].length; sum";
    expect(evaluate(source, { limits: { memoryMb: 1 } })).toBe(3e5);
  });

  test("drop the rejections that were still to be reported", () => {
    const context = contextWith({}, { limits: { fuel: 1e4 } });
    const heard = [];
    context.isolate.on("unhandledRejection", ({ message }) => heard.push(message));
    caught(() => context.evalSync("for (;;) Promise.reject('dropped')"));
    context.evalSync("Promise.reject('heard'); 0");
    expect(heard).toEqual(["heard"]);
  });

  test("hold while a result is copied", () => {
    const limits = { cpuMs: 50, memoryMb: 16 };
    expect(caught(() => evaluate("({ get a() { for (;;); } })", { limits })).limit).toBe("cpu");
    const slices = "const s = 'ab'.repeat(1e6); Array.from({ length: 1e4 }, (_, n) => s.slice(n))";
    expect(caught(() => evaluate(slices, { limits: { memoryMb: 16 } })).limit).toBe("memory");
  });

  test("cannot be swallowed by a host function", () => {
    const swallow = (action) => caught(action);
    const context = contextWith({ swallow }, { limits: { cpuMs: 30 } });
    expect(caught(() => context.evalSync("swallow(() => { for (;;); }); 1")).limit).toBe("cpu");
  });

  test("count the time of a host function at once", () => {
    let calls = 0;
    const slow = () => {
      calls++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    };
    expect(caught(() => contextWith({ slow }).evalSync("for (;;) slow()", { limits: { cpuMs: 25 } })).limit).toBe(
      "cpu",
    );
    expect(calls).toBeLessThanOrEqual(1);
  });

  test("do not count the setting up of a context", () => {
    const isolate = new Isolate({ limits: { fuel: 100 } });
    isolate.createContext();
    const context = isolate.createContext({ globals: { rows: Array(50_000).fill({ n: 1 }) } });
    expect(context.evalSync("rows.length")).toBe(50_000);
  });

  test("hold for a promise among the globals, and for whoever waits for it", async () => {
    const context = contextWith({ ready: sleep(1) }, { limits: { fuel: 1e5 } });
    await expect(context.eval("ready.then(() => { for (;;); })")).rejects.toMatchObject({ limit: "fuel" });
  });

  test.each(["thenable", "echo(thenable)"])("hold while the host awaits %s", async (result) => {
    const context = contextWith({ echo: async (value) => value }, { limits: { fuel: 20_000 } });
    const source = `const thenable = { then(resolve) { resolve(thenable) } }; ${result}`;
    await expect(context.eval(source)).rejects.toMatchObject({ limit: "fuel" });
  });

  test("stackDepth counts frames", () => {
    const depth = evaluate("let n = 0; const f = () => { n++; f() }; try { f() } catch {} n", {
      limits: { stackDepth: 100 },
    });
    expect(depth).toBe(99);
  });

  test("a deterministic isolate repeats itself", () => {
    const run = () => {
      const context = contextWith({}, { deterministic: true, limits: { fuel: 2e6 } });
      caught(() => context.evalSync("var n = 0, seen = [Date.now(), Math.random()]; for (;;) n++"));
      const { fuel } = context.isolate.usage;
      expect(fuel).toBe(2e6);
      return [context.evalSync("[n, seen, Array(99).fill(n).map(String)]"), context.isolate.usage.fuel];
    };
    expect(run()).toEqual(run());
  });
});

describe("asynchronous calls", () => {
  test("await host promises", async () => {
    const context = contextWith({ lookup: async (id) => ({ id }), fail: async () => Promise.reject(new Error("no")) });
    expect(await context.eval("lookup(7).then((row) => row.id)")).toBe(7);
    await expect(context.eval("fail()")).rejects.toMatchObject({ name: "GuestError", message: "no" });
  });

  test("let the host's loop run, and stop at a signal", async () => {
    const context = contextWith();
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error("enough")), 20);
    await expect(context.eval("for (;;);", { signal: controller.signal })).rejects.toThrow("enough");
    expect(await context.eval("2")).toBe(2);
  });

  test.each([
    ["promises", "(async () => { for (;;) await tick() })()"],
    ["blocking calls", "for (;;) wait()"],
  ])("let the host's loop run between %s that never really wait", async (_, source) => {
    const context = contextWith({ tick: async () => {}, wait: blocking(async () => {}) });
    const signal = AbortSignal.timeout(20);
    await expect(context.eval(source, { signal })).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("let a blocking function call what it was given, and nothing else", async () => {
    const each = blocking(async (rows, visit) => {
      await sleep(1);
      expect(() => other()).toThrow("in the middle of an asynchronous call");
      return rows.map((row) => visit(row));
    });
    const context = contextWith({ each }, { limits: { fuel: 1e6 } });
    const other = context.evalSync("() => {}");
    expect(await context.eval("const factor = 3; each([1, 2], (n) => n * factor)")).toEqual([3, 6]);
    await expect(context.eval("each([1], () => { for (;;); })")).rejects.toMatchObject({ limit: "fuel" });
    expect(context.evalSync("factor")).toBe(3);
  });

  test("can be aborted while they wait their turn", async () => {
    const context = contextWith({ wait: blocking(() => sleep(10)) });
    const controller = new AbortController();
    const calls = [context.eval("wait(); 1"), context.eval("2", { signal: controller.signal }), context.eval("3")];
    controller.abort(new Error("enough"));
    const outcomes = await Promise.allSettled(calls);
    expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual([1, "enough", 3]);
  });

  test("count waiting as wall time, not CPU time", async () => {
    const wait = () => sleep(150);
    expect(await contextWith({ wait }, { limits: { cpuMs: 100 } }).eval("wait().then(() => 1)")).toBe(1);
    await expect(contextWith({ wait }, { limits: { wallMs: 30 } }).eval("wait()")).rejects.toMatchObject({
      limit: "wall",
    });
  });

  test("add up CPU time across awaits", async () => {
    const context = contextWith({ tick: async () => {} }, { limits: { cpuMs: 50 } });
    await expect(context.eval("(async () => { for (;;) await tick() })()")).rejects.toMatchObject({ limit: "cpu" });
  });

  test("pause for a blocking function, in hot code too", async () => {
    const read = blocking(async (n) => {
      if (n < 0) throw new RangeError("negative");
      return n * 2;
    });
    const context = contextWith({ read });
    const source = `function step(n) { return n % 100000 === 0 ? read(n) : 1.5 }
      let sum = 0; for (let n = 1; n <= 1e6; n++) sum += step(n); sum`;
    expect(await context.eval(source)).toBe(11_000_000 + 999_990 * 1.5);
    expect(await context.eval("try { read(-1) } catch (e) { e.name }")).toBe("RangeError");
    expect(() => context.evalSync("read(1)")).toThrow("needs an asynchronous call");
  });

  test("take turns", async () => {
    const context = contextWith({ wait: blocking(() => sleep(10)) });
    const first = context.eval("var order = []; wait(); order.push(1)");
    expect(() => context.evalSync("1")).toThrow("in the middle of an asynchronous call");
    expect(await context.eval("order.push(2); order")).toEqual([1, 2]);
    await first;
  });

  test("are rejected by dispose", async () => {
    const context = contextWith();
    const calls = [context.eval("new Promise(() => {})"), context.eval("for (;;);")];
    context.isolate.dispose();
    for (const call of calls) await expect(call).rejects.toThrow("disposed");
    expect(() => context.evalSync("1")).toThrow("disposed");
  });
});

describe("references and contexts", () => {
  test("a reference is the value itself", () => {
    const context = contextWith();
    const list = context.evalRef("globalThis.list = [1]");
    list.set(1, { two: 2 });
    expect([list.typeof, list.get("length"), list.copy()]).toEqual(["object", 2, [1, { two: 2 }]]);
    expect(context.evalSync("(value) => value === list")(list)).toBe(true);
    expect(() => contextWith({ list })).toThrow("another isolate");
    list.dispose();
    expect(() => list.copy()).toThrow("disposed");
  });

  test("contexts have their own built-ins", () => {
    const isolate = new Isolate();
    const array = isolate.createContext().evalRef("[]");
    const other = isolate.createContext({ globals: { array } });
    expect(other.evalSync("[array instanceof Array, Array.isArray(array)]")).toEqual([false, true]);
  });
});

describe("snapshots", () => {
  test("fork a warm isolate, and bind its functions again", () => {
    const isolate = new Isolate();
    const context = isolate.createContext({ globals: { api: { tag: () => "old" }, other: () => 1 } });
    context.evalSync("var n = 0; function hot() { for (let i = 0; i < 1e6; i++) n++; return n } hot(); hot()");
    const snapshot = structuredClone(isolate.snapshot());
    context.evalSync("n = -1");
    const [copy] = Isolate.restore(snapshot, { globals: { api: { tag: () => "new" } } }).contexts;
    expect(copy.evalSync("[hot(), api.tag()]")).toEqual([3e6, "new"]);
    expect(() => copy.evalSync("other()")).toThrow("other was not bound again");
    expect(context.evalSync("[n, api.tag()]")).toEqual([-1, "old"]);
  });

  test("keep the limits and the virtual world", () => {
    const context = contextWith({}, { deterministic: true, limits: { fuel: 1e4 } });
    const before = context.evalSync("Date.now()");
    const [copy] = Isolate.restore(context.isolate.snapshot()).contexts;
    expect(copy.evalSync("Date.now()")).toBe(before + 1);
    expect(caught(() => copy.evalSync("for (;;);")).limit).toBe("fuel");
  });

  test("are refused from another build", () => {
    expect(() => Isolate.restore({ ...new Isolate().snapshot(), build: "other" })).toThrow("not a snapshot");
  });
});

describe("a memory that is used again", () => {
  test("holds nothing of a snapshot's garbage, however far its guest got", () => {
    const { isolate } = contextWith();
    isolate.contexts[0].evalSync(
      "var kept = Array.from({ length: 3000 }, (_, n) => ({ ['k' + n]: n })).filter((_, n) => n % 9)",
    );
    const snapshot = isolate.snapshot();
    const others = Array.from({ length: 8 }, () => new Isolate());
    for (let count = 0; count < 40; count += 3) {
      const copy = Isolate.restore(snapshot);
      copy.contexts[0].evalSync(`for (let n = 0; n < ${count}; n++) Function("return { a" + n + ": 1 }")()`);
      const bytes = Buffer.from(copy.boundary.engine.view.memory.buffer);
      copy.dispose();
      expect(bytes.equals(Buffer.alloc(bytes.length))).toBe(true);
    }
    for (const other of others) other.dispose();
  });

  test.each([
    "secret",
    "Array.from({ length: 300 }, (_, n) => Function(secret + n, 'return { [' + n + ' + secret]: secret }')()).length",
    "[new ArrayBuffer(3e5).transfer(9), JSON.stringify(Array(2e4).fill(secret)), secret.padEnd(9e4).trim()].length",
    "[JSON.stringify(Array(900).fill(secret)), Array(900).fill(secret).join(), secret.replace(/o/g, secret)].length",
    "Array.from({ length: 2e4 }, () => [secret]).length",
    "secret.repeat(1e5).toUpperCase().length",
    "const down = (n, ...rest) => (n ? down(n - 1, 7, 7, 7) : 0); down(5000)",
    "Math.max(...Array(5e4).fill(7))",
  ])("holds nothing of %s", (source) => {
    // Whatever the pool has is taken first, so that it has room.
    const others = Array.from({ length: 8 }, () => new Isolate());
    const context = contextWith({ secret: "swordfish" }, { tiers: [] });
    context.evalSync(source);
    const { view } = context.boundary.engine;
    context.isolate.dispose();
    const unused = others[0].boundary.engine.view;
    for (const other of others) other.dispose();
    expect(view.words.findIndex((word, at) => word !== (unused.words[at] ?? 0))).toBe(-1);
  });
});

describe("what outlives its place", () => {
  test("a context does not call another isolate's function", async () => {
    await expect(contextWith().call(contextWith().evalSync("() => 7"))).rejects.toThrow("belongs to another isolate");
  });
  test("a reference keeps the realm of a context that was disposed of, and then lets it go", () => {
    const { isolate } = contextWith({}, { flags: { stress: "gc" } });
    const liveBytes = () => {
      isolate.contexts[0].evalSync("0");
      isolate.collectGarbage();
      return isolate.heapStatistics().fixed;
    };
    const context = isolate.createContext();
    const bare = context.evalRef("({ __proto__: null, n: 1 })");
    context.dispose();
    const whileHeld = liveBytes();
    bare.set("list", [2]);
    expect([bare.get("n"), bare.get("list")]).toEqual([1, [2]]);
    bare.dispose();
    expect(liveBytes()).toBeLessThan(whileHeld);
    expect(() => bare.get("n")).toThrow("has been disposed");
  });
});
