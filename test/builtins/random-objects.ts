/**
 * Source for a function that changes and reads a few objects at random, from a seed, and gives a log of all that it
 * saw. Each kind of access has a few sites of its own, so caches go through every state as shapes and prototypes change.
 */
export const RANDOM_OBJECTS = `(seed, steps) => {
  "use strict";
  let state = seed * 2654435761 + 1;
  const below = (count) => ((state = (Math.imul(state, 1103515245) + 12345) | 0) >>> 8) % count;
  const pick = (list) => list[below(list.length)];
  const some = (list, count) => Array.from({ length: count }, () => pick(list));

  const symbol = Symbol("s");
  const names = some(["a", "b", "c", "d", "length", "name", "prototype", "toJSON"], 2 + below(4));
  const keys = [...names, ...some([0, 1, 2, "1", 7, 300, 5000, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1, -1, 1.5, symbol], below(5))];
  const values = some([0, 1, 2, 9, -0, 0.5, 2 ** 31, NaN, "text", null, undefined, true], 2 + below(4));

  function Point(x) { this.a = x; this.b = x; }
  class Base { c = 1; d() {} }
  class Derived extends Base { static a = 1; }
  const wide = (count) => { const object = {}; for (let n = 0; n < count; n++) object["k" + n] = n; return object; };
  const makers = some([
    () => ({}), () => ({ a: pick(values), b: pick(values) }), () => ({ b: 1.5, a: 2, 1: "x" }), () => new Point(pick(values)),
    () => new Derived(), () => Object.create(null), () => Object.create(pick(objects) ?? null), () => wide(40),
    () => [], () => [1, 2, 3], () => [0.5, , 2], () => ["x", pick(values)], () => new Array(5),
    () => function named(x) {}, () => () => {}, () => class extends Base {}, () => new String("ab"),
    () => (function () { return arguments; })(1, 2), () => ({ ...pick(objects) }),
  ], 1 + below(5));
  const objects = [];
  for (let count = 2 + below(5); count > 0; count--) objects.push(pick(makers)());
  const targets = () => (below(12) === 0 ? pick([Point.prototype, Base.prototype]) : pick(objects));

  const log = [];
  const show = (value) => {
    if (Object(value) === value) return typeof value + objects.indexOf(value);
    return Object.is(value, -0) ? "-0" : String(value);
  };
  const accessor = { get() { return "got " + show(this); }, set(value) { log.push("set " + show(this) + show(value)); } };
  const describe = (object, key) => {
    const found = Reflect.getOwnPropertyDescriptor(object, key);
    return found && [show(found.value), found.writable, typeof found.get, typeof found.set, found.enumerable, found.configurable].join();
  };
  const sites = (body) => names.map((name) => new Function("o", "v", '"use strict"; ' + body.replaceAll("#", name)));
  const named = [sites("return o.#"), sites("o.# = v"), sites("return '#' in o"), sites("return o['#']"), sites("o['#'] = v")];

  const common = [
    (object, _, value) => pick(pick(named))(object, value),
    (object, key) => object[key],
    (object, key, value) => { object[key] = value; },
    (object, key) => key in object,
  ];
  const rare = some([
    (object, key) => delete object[key],
    (object, key) => describe(object, key),
    (object) => Reflect.ownKeys(object).map(String).join(),
    (object) => Object.keys(object).join() + Object.values(object).map(show),
    (object) => { let text = ""; for (const key in object) text += key + ","; return text; },
    (object, key, value) => {
      const wanted = pick([{ value }, { value, writable: below(2) === 0 }, { get: accessor.get }, { ...accessor }, {}]);
      if (below(2)) wanted.enumerable = below(2) === 0;
      if (below(4)) wanted.configurable = below(4) !== 0;
      return Reflect.defineProperty(object, key, wanted);
    },
    (object, key, value) => Reflect.set(object, key, value, pick(objects)),
    (object) => Reflect.setPrototypeOf(object, below(4) ? pick(objects) : null),
    (object) => below(8) === 0 && Reflect.preventExtensions(object),
    (object) => below(8) === 0 && Object.freeze(object),
    (object) => Object.assign(object, pick(objects)),
    (object) => object instanceof pick([Point, Base, Object]),
    () => (objects[below(objects.length)] = pick(makers)()),
  ], 3 + below(8));

  for (let step = 0; step < steps; step++) {
    const operation = below(5) ? pick(common) : pick(rare);
    const [object, key, value] = [targets(), pick(keys), pick(values)];
    // An array that is given a vast length is no more telling than a short one, and far slower in some engines.
    if (Array.isArray(object) && typeof value === "number" && value > 9) continue;
    const label = [...common, ...rare].indexOf(operation) + " " + show(object) + " " + show(key) + " " + show(value);
    try {
      log.push(label + ": " + show(operation(object, key, value)));
    } catch (error) {
      log.push(label + ": " + error.name);
    }
  }
  for (const object of objects) for (const key of Reflect.ownKeys(object)) log.push(show(key) + " " + describe(object, key));
  return log;
}`;
