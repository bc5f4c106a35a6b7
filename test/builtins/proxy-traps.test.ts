/** Shortcuts must call just the traps that the specification does, whichever of them a handler has. */

import fc from "fast-check";
import { test } from "vitest";
import { agreesWithNode } from "./oracle.ts";

const TRAPS = "get has set ownKeys getOwnPropertyDescriptor defineProperty deleteProperty getPrototypeOf".split(" ");
const TARGETS = ["[1, 2]", "{ a: 1, value: 2 }", "new Date(0)", "[[1, 2]]"];
const SUBJECTS = ["proxy", "Object.create(proxy)", "Object.setPrototypeOf([3, , 4], proxy)", "new Proxy(proxy, {})"];

const USES = [
  "JSON.stringify([[it], { it }])",
  "[0].concat(it).length",
  "[it].flat().length",
  "Object.defineProperty({}, 'x', it).x",
  "Object.assign({}, it).a",
  "Object.assign(it, { a: 5, b: 6 }).b",
  "({ ...it }).a",
  "Object.entries(it).length",
  "Array.from(it).length",
  "[...it].length",
  "new Map(it).size",
  "Array.prototype.join.call(it)",
  "Array.prototype.indexOf.call(it, 2)",
  "Array.prototype.push.call(it, 2)",
  "Array.prototype.slice.call(it).length",
  "Math.max.apply(null, it)",
  "+it",
  "it instanceof Array",
  // V8 forgets that an array is one when its prototype is a proxy, so only the traps count here.
  "typeof Object.prototype.toString.call(it)",
  "typeof (it + '')",
  "(Promise.resolve(it), 0)",
  "'a1'.replace(it, '')",
  "[it.a, it[1], 'a' in it, 1 in it, it.c = 1, it[1] = 2, delete it.a]",
];

test.each(USES)("%s", (use) => {
  const each = (sources) => `[${sources.map((source) => `() => (${source})`)}]`;
  const source = `(traps, target, subject) => {
    const log = [];
    const logged = (name) => (...values) => {
      log.push(name + " " + String(values[1]));
      return Reflect[name](...values);
    };
    const proxy = new Proxy(${each(TARGETS)}[target](), Object.fromEntries(traps.map((name) => [name, logged(name)])));
    const it = ${each(SUBJECTS)}[subject]();
    try {
      return [${use}, log];
    } catch (error) {
      return [error.name, log];
    }
  }`;
  const traps = fc.subarray(TRAPS, { maxLength: 3 });
  agreesWithNode(source, [traps, fc.nat(TARGETS.length - 1), fc.nat(SUBJECTS.length - 1)], { numRuns: 150 });
});

test("for…in asks a proxy about each key in its turn, and skips one that was deleted", () => {
  const source = `(isList, inherits, deleted, hides) => {
    const log = [];
    const target = Object.assign(isList ? [1, 2] : {}, { a: 1, b: 2 });
    const handler = new Proxy(hides ? { has: () => false } : {}, { get: (traps, name) => (log.push(name), traps[name]) });
    const proxy = new Proxy(target, handler);
    for (const key in inherits ? { __proto__: proxy, own: 1 } : proxy) {
      log.push(key);
      delete target[deleted];
    }
    for (const key in new Proxy(target, {})) log.push(key);
    return log;
  }`;
  agreesWithNode(source, [fc.boolean(), fc.boolean(), fc.constantFrom("a", "b", "1"), fc.boolean()], { numRuns: 60 });
});
