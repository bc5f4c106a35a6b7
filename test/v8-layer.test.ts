import { beforeEach, expect, test } from "vitest";
import {
  EscapableHandleScope,
  FunctionTemplate,
  HandleScope,
  Isolate,
  Module,
  ObjectTemplate,
  ObjectValue,
  Persistent,
  Script,
  TryCatch,
  Value,
} from "../src/index.ts";

let isolate;
let context;
const run = (source) => Script.compile(context, source).run();

beforeEach(() => {
  isolate = new Isolate({ limits: { cpuMs: 2000 } });
  context = isolate.createContext();
  new HandleScope(isolate);
  return () => isolate.dispose();
});

test("values have kinds", () => {
  expect([
    run("1.5").isNumber(),
    run("'a'").isString(),
    run("[]").isArray(),
    run("(class {})").isFunction(),
  ]).not.toContain(false);
  expect(run("Promise.resolve(2).then((n) => n + 1)").result.value).toBe(3);
  expect(run("(class { constructor(n) { this.n = n } })").construct(4).get("n").value).toBe(4);
});

test("a Local survives a moving collection, but not its scope", () => {
  const scope = new HandleScope(isolate);
  const object = run("({ n: 1 })");
  isolate.collectGarbage();
  expect(object.get("n").value).toBe(1);
  scope.dispose();
  expect(() => object.get("n")).toThrow("after its HandleScope closed");
});

test("a Local is refused by another isolate", () => {
  const object = run("({})");
  expect(() => new Isolate().createContext({ globals: { object } })).toThrow("another isolate");
  expect(() => Value.from(new Isolate().createContext(), 1)).toThrow("needs an open HandleScope");
});

test("one Local can escape", () => {
  const scope = new EscapableHandleScope(isolate);
  const [kept, lost] = [scope.escape(run("'kept'")), run("'lost'")];
  scope.dispose();
  expect(kept.value).toBe("kept");
  expect(() => lost.value).toThrow("HandleScope");
});

test("a weak Persistent lets its value go", async () => {
  const [strong, weak] = HandleScope.run(isolate, () => [new Persistent(run("[1]")), new Persistent(run("[2]"))]);
  const collected = new Promise((resolve) => weak.setWeak(resolve));
  isolate.collectGarbage();
  await collected;
  expect([strong.get().copy(), weak.get()]).toEqual([[1], undefined]);
});

test("a Script runs in any context", () => {
  const script = Script.compile(context, "globalThis.n = (globalThis.n ?? 0) + 1");
  expect([script.run().value, script.run().value, script.run(isolate.createContext()).value]).toEqual([1, 2, 1]);
});

test("a Module is linked by hand", () => {
  const counter = Module.compile(context, "export let n = 0; export const next = () => ++n", { filename: "counter" });
  const host = Module.synthetic(context, { double: (n) => n * 2 });
  const main = Module.compile(
    context,
    `import { next } from "counter"; import { double } from "host" with { kind: "native" };
    export default double(await next())`,
  );
  expect([main.status, main.requests]).toEqual(["uninstantiated", ["counter", "host"]]);
  expect(() => main.evaluate()).toThrow("has not been instantiated");
  main.instantiate((_, __, { kind }) => (kind === "native" ? host : counter));
  expect([main.status, main.evaluate().state, main.status]).toEqual(["instantiated", "fulfilled", "evaluated"]);
  expect([main.namespace.get("default").value, counter.namespace.get("n").value]).toEqual([2, 1]);
});

test("a Module reports what goes wrong", () => {
  expect(() => Module.compile(context, "export 1")).toThrow("Unexpected");
  const importer = Module.compile(context, "import { missing } from 'empty'");
  expect(() => importer.instantiate(() => undefined)).toThrow('"empty" must resolve to a Module');
  expect(() => importer.instantiate(() => Module.compile(context, ""))).toThrow("export named 'missing'");
  const failing = Module.compile(context, "throw 7");
  failing.instantiate(() => {});
  expect([failing.evaluate().result.value, failing.status]).toEqual([7, "errored"]);
});

test("TryCatch keeps the thrown value", () => {
  const tryCatch = new TryCatch(isolate);
  expect(tryCatch.run(() => run("throw (globalThis.token = {})"))).toBe(undefined);
  expect(tryCatch.exception.strictEquals(run("token"))).toBe(true);
  tryCatch.run(() => run("let let"));
  expect(tryCatch.exception.get("name").value).toBe("SyntaxError");
  expect([tryCatch.run(() => run("1")).value, tryCatch.hasCaught]).toEqual([1, false]);
});

test("contexts nest and make one another", () => {
  const spawn = new FunctionTemplate(({ args }) => {
    const inner = isolate.createContext();
    expect([isolate.currentContext, inner.enter(() => isolate.currentContext)]).toEqual([context, inner]);
    return Script.compile(inner, args[0].value).run();
  });
  ObjectValue.global(context).set("spawn", spawn.getFunction(context));
  expect(context.evalSync("spawn('Array') === Array")).toBe(false);
});

test("function templates make classes, with internal fields and inheritance", () => {
  const Shape = new FunctionTemplate((info) => info.this.setInternalField(0, { size: info.args[0].value }), {
    name: "Shape",
  });
  Shape.instanceTemplate.internalFieldCount = 1;
  const size = (info) => info.this.getInternalField(0).size;
  Shape.prototypeTemplate.set("double", new FunctionTemplate((info) => 2 * size(info), { receiver: Shape }));
  Shape.prototypeTemplate.setAccessor("size", {
    get: size,
    set: (value, info) => info.this.setInternalField(0, { size: value.value }),
  });
  const Square = new FunctionTemplate((info) => info.this.setInternalField(0, { size: 4 })).inherit(Shape);
  context.setGlobals({ Shape: Shape.getFunction(context), Square: Square.getFunction(context) });

  expect(context.evalSync("const s = new Shape(3); s.size += 2; [s.double(), Object.keys(s)]")).toEqual([10, []]);
  expect(context.evalSync("class Big extends Square {}; [new Big().double(), new Big() instanceof Shape]")).toEqual([
    8,
    true,
  ]);
  expect([Shape.hasInstance(run("new Square()")), Shape.hasInstance(run("Object.create(s)"))]).toEqual([true, false]);
  expect(() => context.evalSync("s.double.call({})")).toThrow("Illegal invocation");
});

test("an interceptor sees named and indexed properties", () => {
  const store = new Map([["a", 1]]);
  const template = new ObjectTemplate().set("plain", true).setInterceptor({
    get: (key) => store.get(key),
    set: (key, value) => Boolean(store.set(key, value.copy())),
    delete: (key) => store.delete(key),
    keys: () => [...store.keys()],
  });
  context.setGlobals({ env: template.newInstance(context) });
  const source = "env[0] = env.a + 1; delete env.a; ['a' in env, 0 in env, env.plain, { ...env }]";
  expect(context.evalSync(source)).toEqual([false, true, true, { 0: 2, plain: true }]);
  expect([...store]).toEqual([["0", 2]]);
});

test("a weak Persistent that is made strong again keeps its value", () => {
  const kept = HandleScope.run(isolate, () => new Persistent(run("[3]")));
  kept.setWeak();
  kept.clearWeak();
  isolate.collectGarbage();
  expect([kept.isWeak, kept.get().copy()]).toEqual([false, [3]]);
});

test("a TryCatch tells a limit from a throw, and throws either again", () => {
  const tryCatch = new TryCatch(isolate);
  tryCatch.run(() => context.evalSync("for (;;);", { limits: { fuel: 1000 } }));
  expect([tryCatch.hasTerminated, tryCatch.exception]).toEqual([true, undefined]);
  tryCatch.run(() => run("throw new Error('again')"));
  expect(tryCatch.hasTerminated).toBe(false);
  expect(() => tryCatch.rethrow()).toThrow("again");
});

test("a Local escapes from a scope that is nested in the escapable one", () => {
  const scope = new EscapableHandleScope(isolate);
  new HandleScope(isolate);
  const kept = scope.escape(run("'kept'"));
  scope.dispose();
  expect(kept.value).toBe("kept");
});

test("a guest cannot change what a symbol's description is", () => {
  run("Object.defineProperty(Symbol.prototype, 'description', { get: () => ({}) })");
  expect([run("Symbol('a')").description, run("Symbol()").description]).toEqual(["a", undefined]);
});

test("templates do not keep a context that was disposed of", () => {
  const template = new ObjectTemplate().set("method", new FunctionTemplate()).setInterceptor({});
  const global = HandleScope.run(isolate, () => {
    const other = isolate.createContext();
    other.setGlobals({ object: template.newInstance(other) });
    const persistent = new Persistent(ObjectValue.global(other));
    persistent.setWeak();
    other.dispose();
    return persistent;
  });
  // The isolate keeps the context that it ran last.
  run("0");
  isolate.collectGarbage();
  expect(global.isEmpty).toBe(true);
});

test("a class that could not be set up is not handed out half made", () => {
  const template = new FunctionTemplate();
  template.prototypeTemplate.set("table", new WeakMap());
  expect(() => template.getFunction(context)).toThrow("cannot be copied");
  expect(() => template.getFunction(context)).toThrow("cannot be copied");
});

test.each(["instanceTemplate", "prototypeTemplate"])("an accessor of the %s sees no other class's fields", (place) => {
  const classOf = (data) => {
    const template = new FunctionTemplate((info) => info.this.setInternalField(0, data));
    template.instanceTemplate.internalFieldCount = 1;
    return template;
  };
  const [Page, Secret] = [classOf("page"), classOf("secret")];
  const Child = classOf("child").inherit(Page);
  Page[place].setAccessor("data", {
    get: (info) => info.this.getInternalField(0),
    set: (value, info) => info.this.setInternalField(0, value.copy()),
  });
  for (const [name, template] of Object.entries({ Page, Secret, Child }))
    context.setGlobals({ [name]: template.getFunction(context) });
  expect(context.evalSync("[new Page().data, new Child().data]")).toEqual(["page", "child"]);
  expect(() => context.evalSync("Reflect.get(new Page(), 'data', new Secret())")).toThrow("Illegal invocation");
  expect(() => context.evalSync("Reflect.set(new Page(), 'data', 1, new Secret())")).toThrow("Illegal invocation");
});

test("an intercepted object cannot be frozen, and goes on working", () => {
  const template = new ObjectTemplate().setInterceptor({ get: (key) => ({ a: 1 })[key], keys: () => ["a"] });
  context.setGlobals({ env: template.newInstance(context) });
  expect(() => context.evalSync("Object.freeze(env)")).toThrow("preventExtensions");
  expect(context.evalSync("({ ...env })")).toEqual({ a: 1 });
});
