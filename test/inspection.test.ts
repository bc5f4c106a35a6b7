import { describe, expect, test, vi } from "vitest";
import { eagerPolicy, Isolate, optimizer } from "../src/index.ts";

const POINTS = `class Point { constructor(x, y) { this.x = x; this.y = y; } }
function getX(object) {
  return object.x;
}`;

function listening(event, options = {}) {
  const isolate = new Isolate(options);
  const context = isolate.createContext();
  const events = [];
  const stop = isolate.on(event, (data) => events.push(data));
  context.evalSync(POINTS, { filename: "points.js" });
  return { isolate, context, events, stop };
}

describe("events", () => {
  test("ic follows a cache from uninitialized to megamorphic, and then is silent", () => {
    const { context, events } = listening("ic");
    context.evalSync("getX(new Point(1, 2)); for (let i = 0; i < 20; i++) getX({ ['k' + i]: 0, x: i });");
    const ofGetX = events.filter((event) => event.function === "getX");
    expect(ofGetX[0]).toMatchObject({
      script: "points.js",
      line: 3,
      opcode: "GetNamed",
      property: "x",
      from: "uninitialized",
      to: "monomorphic",
      shape: { className: "Point", properties: ["x", "y"], isDictionary: false },
    });
    expect([...new Set(ofGetX.map(({ to }) => to))]).toEqual(["monomorphic", "polymorphic", "megamorphic"]);
    expect(ofGetX.filter(({ to }) => to === "megamorphic")).toHaveLength(1);
  });

  test("shape reports transitions, widening, dictionaries and changed prototypes", () => {
    const { context, events } = listening("shape");
    context.evalSync(`new Point(1, 2); const p = new Point(1, "two"); for (let i = 0; i < 3; i++) p.missing;
      Point.prototype.added = 1; delete p.x;`);
    const ofPoint = events.filter(({ shape }) => shape.className.startsWith("Point"));
    const [x, y] = ofPoint.filter(({ kind }) => kind === "transition");
    expect([x.property, y.property, y.shape.parent]).toEqual(["x", "y", x.shape.id]);
    expect(ofPoint.slice(-3)).toMatchObject([
      { kind: "widened", property: "y", representation: "any" },
      { kind: "prototype", property: "added", shape: { className: "Point.prototype" } },
      { kind: "dictionary", property: "x" },
    ]);
  });

  test("the kernel stops reporting with the last listener, and a snapshot has none", () => {
    const { isolate, context, stop } = listening("shape");
    const copy = Isolate.restore(isolate.snapshot());
    stop();
    const calls = [isolate, copy].map((each) => vi.spyOn(each.boundary.engine.tracer, "onShape"));
    for (const each of [context, copy.contexts[0]]) each.evalSync("({ neverSeen: 1 }); 0");
    for (const spy of calls) expect(spy).not.toHaveBeenCalled();
  });

  test.each(["shape", "ic", "gc"])("a listener of %s can neither call in nor unwind the guest", (event) => {
    const { isolate, context } = listening(event);
    const deferred = [];
    vi.stubGlobal("queueMicrotask", (job) => deferred.push(job));
    isolate.on(event, () => context.evalSync("1"));
    const result = context.evalSync("for (let i = 0; i < 1e5; i++) new Point(i, i); getX(new Point(4, 2))");
    vi.unstubAllGlobals();
    expect(result).toBe(4);
    expect(deferred[0]).toThrow(/cannot call into its isolate/);
  });

  test("a traced name cannot start a line of its own", () => {
    const lines = [];
    const isolate = new Isolate({ flags: { "trace-maps": true, "trace-ic": true }, print: (line) => lines.push(line) });
    isolate.createContext().evalSync("const o = {}; o['a\\n[map] b'] = 1; 0");
    const source = "for (let i = 0; i < 100; i++) ((p) => p.x)({ x: i })";
    isolate.createContext().evalSync(source, { filename: "a\n[ic] b" });
    expect(lines).toContainEqual(expect.stringContaining('("a\\n[ic] b":1:'));
    expect(lines.join("\n").split("\n")).toEqual(lines);
    expect(lines).toContainEqual(expect.stringMatching(/^\[map\] 0x\w+ Object .*: adds "a\\n\[map\] b" to 0x/));
  });
});

describe("a deoptimization says where and why", () => {
  test.each([
    ["p.x + 1", "f({ x: 'a' })", "`p.x` was a small integer, now a string"],
    ["p.x + 1", "f({ x: 0.5 })", "`p.x` was a small integer, now a fractional or large number"],
    ["({ x: n })", "({ x: null })", "the property `x` was a small integer, now null"],
    ["p.x + 1", "f({ y: 1, x: 2 })", "`p.x` met an object of a new shape"],
    ["list[p.x]", "f({ x: 99 })", "`list[p.x]` went past the end"],
    ["p.x * n", "f(point, 2 ** 29)", "`p.x * n` gave a number that is no small integer"],
    ["p.x * n", "f(point, null)", "an operand of `p.x * n` was a small integer, now null"],
    ["Math.abs(n)", "Math.abs = () => 0", "`Math.abs` was taken to be constant, and has changed"],
  ])("%s, then %s", (expression, change, message) => {
    const { context, events } = listening("deopt", { tiers: [optimizer], tierUpPolicy: eagerPolicy });
    context.evalSync(
      `var point = { x: 8 }, list = Array.from("012345678");\nfunction f(p, n) {\n  return ${expression};\n}`,
      { filename: "f.js" },
    );
    for (let turn = 0; turn < 100; turn++) context.evalSync(`f(point, ${turn})`);
    expect(events.filter(({ script }) => script === "f.js")).toEqual([]);
    context.evalSync(change);
    expect(events.filter(({ script }) => script === "f.js")).toMatchObject([
      { function: "f", optimized: { function: "f", line: 2 }, line: 3, message: `line 3: ${message}` },
    ]);
  });
});

describe("inspect", () => {
  test("gives a function's bytecode, lines and feedback", () => {
    const { isolate, context } = listening("ic");
    const total = context.evalSync(`(function total(list) {
      const twice = (n) => n * 2;
      return twice(list[0].x + getX(list[1]));
    })`);
    context.setGlobals({ total });
    context.evalSync("total([new Point(0.5, 1), { x: 1 }]); total([{ x: 0.25 }, { x: 1 }])");
    const report = isolate.inspect(total);
    expect(report).toMatchObject({
      name: "total",
      tier: "interpreter",
      line: 1,
      functions: [{ name: "twice", line: 2 }],
    });
    const siteOf = (text) => report.bytecode.find((each) => each.text.includes(text));
    expect(siteOf('"x"')).toMatchObject({
      line: 3,
      site: { state: "polymorphic", property: "x", shapes: [{ className: "Point" }, { className: "Object" }] },
    });
    expect(siteOf("GetKeyed").site.elements).toEqual(["Tagged"]);
    expect(siteOf("Add").site.types).toEqual(["Double"]);
    expect(report.bytecode.flatMap(({ site }) => (site?.kind === "call" ? [[site.callee, site.state]] : []))).toEqual([
      ["getX", "monomorphic"],
      ["twice", "polymorphic"],
    ]);
  });

  test("tells the tiers apart", () => {
    const isolate = new Isolate({ flags: { "max-tier": "baseline" } });
    const context = isolate.createContext();
    const f = context.evalSync(`function f(n) { return n + 1; } /*${" ".repeat(300)}*/ f`);
    const tiers = ["0", "f(1)", "for (let i = 0; i < 1e6; i++) f(i)"].map((step) => {
      context.evalSync(step);
      return isolate.inspect(f).tier;
    });
    expect(tiers).toEqual(["lazy", "interpreter", "baseline"]);
  });

  test("takes references, bound functions and built-ins, and nothing else", () => {
    const { isolate, context } = listening("ic");
    expect(isolate.inspect(context.evalRef("getX.bind(null)")).name).toBe("getX");
    expect(isolate.inspect(context.evalRef("[].map"))).toMatchObject({ name: "map", script: "native" });
    for (const other of [() => {}, context.evalRef("({})"), 1]) expect(() => isolate.inspect(other)).toThrow(TypeError);
    expect(() => new Isolate().inspect(context.evalRef("getX"))).toThrow(/another isolate/);
  });
});

describe("a CPU profile", () => {
  const WORK = "function leaf(n) {\n  let x = 0; while (n--) x ^= n;\n}\nfunction main() { leaf(2e5); }\nmain();";

  test("is a tree of calls, whose samples cover its time", () => {
    const isolate = new Isolate();
    const stop = isolate.startCpuProfile({ intervalUs: 1 });
    expect(() => isolate.startCpuProfile()).toThrow(/already/);
    isolate.createContext().evalSync(WORK, { filename: "work.js" });
    const { nodes, samples, timeDeltas, startTime, endTime } = stop();
    const [root, main, leaf] = ["(root)", "main", "leaf"].map((name) =>
      nodes.find(({ callFrame }) => callFrame.functionName === name),
    );
    expect([nodes[0], main.children]).toEqual([root, [leaf.id]]);
    expect(leaf.callFrame).toMatchObject({ url: "work.js", lineNumber: 0 });
    expect(leaf.positionTicks.map(({ line }) => line)).toEqual([2]);
    expect(leaf.hitCount).toBe(samples.filter((id) => id === leaf.id).length);
    expect(timeDeltas).toHaveLength(samples.length);
    expect(timeDeltas.reduce((time, delta) => time + delta, startTime)).toBeLessThanOrEqual(endTime);
  });

  test("costs the guest no fuel", () => {
    const [plain, profiled] = [false, true].map((isProfiled) => {
      const isolate = new Isolate({ deterministic: true, limits: { fuel: 100_000 } });
      if (isProfiled) isolate.startCpuProfile({ intervalUs: 1 });
      const context = isolate.createContext();
      expect(() => context.evalSync("var n = 0; for (;;) n++")).toThrow(/fuel/);
      return context.evalSync("n");
    });
    expect(profiled).toBe(plain);
  });
});

test("a heap snapshot names objects, their properties and what is weak", () => {
  const { isolate, context } = listening("ic");
  context.evalSync(
    "var kept = new Point('näme', [getX]); var bytes = new Uint8Array(9), weak = new WeakRef(kept); new Point(1, 1); 0",
  );
  const { snapshot, nodes, edges, strings } = JSON.parse([...isolate.heapSnapshot()].join(""));
  const { node_fields, node_types, edge_types } = snapshot.meta;
  const graph = [];
  let edge = 0;
  for (let at = 0; at < nodes.length; at += node_fields.length) {
    const links = Array.from({ length: nodes[at + 4] }, () => {
      const [type, name, to] = edges.slice(edge, edge + 3);
      edge += 3;
      const kind = edge_types[0][type];
      return { kind, name: kind === "element" ? name : strings[name], to: to / node_fields.length };
    });
    graph.push({ type: node_types[0][nodes[at]], name: strings[nodes[at + 1]], links });
  }
  const follow = (node, ...path) =>
    path.reduce((at, name) => graph[at.links.find((each) => each.name === name).to], node);
  expect([graph.length, edge / 3, edge]).toEqual([snapshot.node_count, snapshot.edge_count, edges.length]);
  const global = graph[graph[0].links.find(({ kind }) => kind === "shortcut").to];
  const kept = follow(global, "kept");
  expect(graph.filter(({ type, name }) => type === "object" && name === "Point")).toEqual([kept]);
  expect(follow(global, "bytes").name).toBe("Uint8Array");
  expect(follow(kept, "x")).toMatchObject({ type: "string", name: "näme" });
  expect(follow(kept, "y", 0)).toMatchObject({ type: "closure", name: "getX" });
  expect(graph.flatMap(({ links }) => links).some(({ kind, to }) => kind === "weak" && graph[to] === kept)).toBe(true);
});
