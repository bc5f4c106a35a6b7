/** The host-defined functions of test262. https://github.com/tc39/test262/blob/main/INTERPRETING.md */

import { createFunction, type FunctionCallback } from "../v8/callbacks.ts";
import { HandleScope } from "../v8/handle-scope.ts";
import { Script } from "../v8/script.ts";
import { ObjectValue } from "../v8/values.ts";
import type { Context } from "./context.ts";

const DEFINE_262 = `
Object.defineProperty(globalThis, "$262", { writable: true, configurable: true, value: {
  global: globalThis,
  detachArrayBuffer: ((apply, transfer, isDetached) => (buffer) => {
    if (!apply(isDetached, buffer, [])) apply(transfer, buffer, [0]);
  })(Reflect.apply, ArrayBuffer.prototype.transfer, Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, "detached").get),
  agent: ((now) => ({
    start() { throw new TypeError("An isolate is one agent, and cannot start another"); },
    broadcast() {},
    getReport() { return null; },
    sleep(ms) { for (const end = now() + ms; now() < end; ); },
    monotonicNow: ((latest) => () => { const time = now(); return latest = time > latest ? time : latest; })(0),
  }))(Date.now),
} }).$262`;

/** Defines the globals `print` and `$262`, here and in each realm that `$262.createRealm` makes. */
export function exposeTest262(context: Context, print: (text: string) => void): void {
  const { isolate } = context;
  const define = (target: ObjectValue, name: string, callback: FunctionCallback): void =>
    target.define(name, createFunction(context, callback, { name }), { enumerable: false });

  HandleScope.run(isolate, () => {
    const $262 = Script.compile(context, DEFINE_262).run() as ObjectValue;
    define(ObjectValue.global(context), "print", ({ args }) => void print(args.join(" ")));
    define($262, "evalScript", ({ args }) => Script.compile(context, String(args[0])).run());
    define($262, "gc", () => void isolate.boundary.engine.heap.collect("testing"));
    define($262, "createRealm", () => {
      const created = isolate.createContext();
      exposeTest262(created, print);
      return ObjectValue.global(created).get("$262");
    });
  });
}
