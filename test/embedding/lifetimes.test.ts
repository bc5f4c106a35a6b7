import { describe, expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { caught, contextWith } from "./support.ts";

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
