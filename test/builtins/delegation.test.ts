/** The kernel skips the proxies and generators that only pass a request on. */

import fc from "fast-check";
import { test } from "vitest";
import { agreesWithNode } from "./oracle.ts";

test("chains of proxies run the traps that they have, in order", () => {
  const source = `(layers, base, steps) => {
    "use strict";
    const log = [];
    const accessor = { get a() { return log.push("getter", this === object); }, set a(value) { log.push("setter", this === object); } };
    const target = [{ a: 1 }, [1, 2], Object.freeze({ a: 1 }), accessor, Object.create(accessor), new Uint8Array(1)][base];
    let object = target;
    for (const [names, lies] of layers) {
      const traps = names.map((name) => [name, (...values) => {
        log.push(name, typeof values[1]);
        return lies ? (name === "ownKeys" ? ["a", "z"] : 0) : Reflect[name](...values);
      }]);
      object = new Proxy(object, Object.fromEntries(traps));
    }
    const actions = [
      (key) => object[key], (key) => key in object, (key) => { object[key] = 1; }, (key) => Reflect.set(object, key, 3),
      (key) => Reflect.set(target, key, 2, object), (key) => Object.create(object)[key], () => Object.keys(object).join(),
      () => Reflect.ownKeys(object).join(), (key) => Object.prototype.propertyIsEnumerable.call(object, key),
      () => JSON.stringify([object, Object.create(object)]), () => [].concat(Object.create(object)).length,
      () => Object.keys(Object.defineProperty({}, "a", object)).join(), () => Object.keys({ ...object }).join(),
      () => Object.keys(Object.defineProperty({}, "a", Object.create(object))).join(), () => [[object]].flat(2).length,
    ];
    for (const [action, key] of steps) {
      try { log.push(actions[action](key)); } catch (error) { log.push(error.name); }
    }
    return log;
  }`;
  const traps = fc.subarray(["get", "set", "has", "ownKeys", "defineProperty", "getOwnPropertyDescriptor"]);
  const layers = fc.array(fc.tuple(fc.oneof(traps, fc.constant([])), fc.boolean()), { maxLength: 3 });
  const steps = fc.array(fc.tuple(fc.nat(14), fc.constantFrom("a", "b", 0)));
  agreesWithNode(source, [layers, fc.nat(5), steps], { numRuns: 1500 });
});

test("nested yield* passes on values, throws and returns", () => {
  const source = `(plan, calls) => {
    const log = [];
    const all = [];
    const foreign = { [Symbol.iterator]: () => ({ left: 2, next() {
      const done = this.left-- === 0;
      return { get done() { log.push("done?"); return done; }, value: "foreign" };
    } }) };
    function* level(depth) {
      try {
        for (const step of plan[depth] ?? []) {
          if (step === "yield") log.push(yield depth);
          else if (step === "down") log.push(yield* (all[depth + 1] = level(depth + 1)));
          else if (step === "foreign") yield* foreign;
          else if (step === "up") yield* all[0];
          else if (step === "reenter") all[depth >> 1].next();
          else throw new RangeError();
        }
      } catch (error) {
        if (depth % 2) throw error;
        yield error.name;
      }
      return "end " + depth;
    }
    all[0] = level(0);
    for (const [method, which] of calls) {
      try {
        const { value, done } = (all[which] ?? all[0])[method](log.length);
        log.push(value, done);
      } catch (error) { log.push(error.name); }
    }
    return log;
  }`;
  const step = fc.constantFrom("yield", "yield", "down", "down", "down", "foreign", "up", "reenter", "throw");
  const method = fc.constantFrom(...Array(10).fill("next"), "throw", "return");
  const calls = fc.array(fc.tuple(method, fc.constantFrom(0, 0, 0, 0, 1, 2)), { minLength: 8, maxLength: 20 });
  const plan = fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 5 });
  agreesWithNode(source, [plan, calls], { numRuns: 1500 });
});
