/** What every program starts with: the things that it works on, and the harness that calls it and notes what happens. */
export const WORLD = `
var G = 3, trace = "";
globalThis.K = 4;
let L = 5, fuel = 0, late = false, osr = false, kept, key = "x", text = "hello";
let fn = (x) => x + 1, twice = (x) => x * 2, made;
const symbol = Symbol(), keys = ["x", "y", "z", 0], list = [1, 2, 3, 4], map = new Map(), weak = new WeakMap(), re = /[a1l]/g;
const adder = (n) => (x) => x + n, counter = ((n) => () => n++)(0), bound = function (x) { return this.x + x }.bind({ x: 1 });
const sly = { valueOf: () => hook() + 2 }, frozen = Object.freeze({ x: 1, y: 2.5 });
const fail = (x) => { if (late || x > 4) throw x; return hook() };
const steps = (first) => {
  let count = 0;
  return { [Symbol.iterator]() { return this }, next: () => ({ value: count ? hook() : first, done: ++count > 3 }), return: () => (log("closed"), {}) };
};
const cursor = (function* () { for (let i = 0; ; i++) yield hook() + i })();

class Point {
  #secret = 1;
  constructor(x, y) { this.x = x; this.y = y; this.z = 0 }
  sum(n) { return this.x + this.y + n }
  bump(n) { this.#secret += n }
  get secret() { return this.#secret }
  get via() { return this.x + hook() }
  set via(value) { hook(); this.y = value }
  static has(value) { return #secret in value }
}
class Child extends Point {
  w = 2;
  constructor(...values) { super(...values); hook() }
  sum(n) { return super.sum(n) * this.w }
}
function Old(x, y) { this.y = y; this.x = x; if (y !== 2) this.z = 1 }
Old.prototype.sum = Old.prototype.bump = function (n) { return this.x - n };
made = Point;
const shared = new Point(5, 6);

const bytes = new Uint8Array([1, 2, 3, 4, 5, 6, 7, 255, 9, 8, 7, 6, 5, 4, 3, 200]), words = new Uint32Array(bytes.buffer, 4), dataView = new DataView(bytes.buffer);
let tracking = new Int16Array(new ArrayBuffer(8, { maxByteLength: 32 }), 0, 4);
const floats = new Float64Array([0.5, 1, 2, 3]), clamped = new Uint8ClampedArray(4);
const views = [new Int32Array(bytes.buffer), words, floats, tracking, new Float32Array(4), new Int8Array(tracking.buffer, 2, 4), clamped, new BigInt64Array(4)];
let view = views[0];
// A NaN with the bits that mark a hole among doubles.
const holeLike = new Float64Array(new Int32Array([-1, 0x7ff7ffff]).buffer);

const { getOwnPropertyDescriptor, ownKeys, apply } = Reflect, { is, hasOwn } = Object;
function show(value, depth) {
  const type = typeof value;
  if (type === "string") return value.length > 60 ? "long" + value.length : "'" + value + "'";
  if (type === "function" || type === "symbol") return type;
  if (type !== "object" || value === null) return is(value, -0) ? "-0" : type === "bigint" ? value + "n" : "" + value;
  if (value instanceof Error) return value.name;
  if (depth === 0 || value === globalThis) return "…";
  let shown = "{";
  for (let names = ownKeys(value), at = 0; at < names.length && at < 9; at++) {
    const found = getOwnPropertyDescriptor(value, names[at]);
    shown += String(names[at]) + ":" + (hasOwn(found, "value") ? show(found.value, depth - 1) : "accessor") + " ";
  }
  return shown + "}";
}
function log(value) { if (trace.length < 20000) trace += show(value, 2) + "\\n"; return 1 }
function where() { return new Error().stack.match(/\\b(h1|h2|f|Point|Child|Old) \\(/g)?.join() }
Error.stackTraceLimit = 60;

let main, usual, peek, current, armed, countdown = 0, calls = 0;
function hook() { if (armed !== undefined && countdown-- <= 0) fire(); return 1 }
function fire() { const action = armed; armed = undefined; tap(); action(current[2], current[3]) }
function call(make, before) {
  fuel = 8;
  try {
    current = make();
    if (before) try { before(current[2], current[3]) } catch (error) { log(error) }
    let result = apply(main, undefined, current);
    if (result instanceof Promise) result = void result.then(log, log);
    else if (main.constructor.name === "GeneratorFunction") {
      for (let left = 5, step = result.next(); log(step.value) && !step.done && left >= 0; ) step = left-- ? result.next(left) : result.return(7);
    }
    log(result);
  } catch (error) { log(error) }
  if (++calls > 2) log([current[2], current[3], kept, peek()]);
}
function run(make, before) { optimize(main); call(usual); call(make, before) }
function again() { optimize(main); call(usual) }
function change(action) { run(usual, action) }
function arm(count, action) { run(usual, () => { countdown = count; armed = action }) }
function start(f, make, read) { main = f; usual = make; peek = read; call(usual); call(usual) }
function finish() { log([G, L, shared, list, bytes, tracking, floats, clamped]); return trace }
%NeverOptimizeFunction(show); %NeverOptimizeFunction(log); %NeverOptimizeFunction(call); %NeverOptimizeFunction(fire);
%NeverOptimizeFunction(run); %NeverOptimizeFunction(again);
`;
