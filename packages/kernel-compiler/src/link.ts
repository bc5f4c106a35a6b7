/** Runs inside the JavaScript build, as its boundary with the host. */

import { attachMachine, refreshViews } from "./machine.ts";

type Crossing = readonly [name: string, parameters: readonly string[], result: string];
type AnyFunction = (...values: unknown[]) => unknown;

const toWasm = (value: unknown, type: string): unknown =>
  type === "void" || type === "never" ? undefined : type === "f64" ? Number(value) : (value as number) | 0;
const fromWasm = (value: unknown, type: string): unknown =>
  type === "boolean" ? toWasm(value, type) !== 0 : toWasm(value, type);

/** Makes the exports of the JavaScript build, converting values at the boundary as wasm does. */
export function linkJavaScriptBuild(
  kernel: Record<string, AnyFunction>,
  to: WebAssembly.Memory,
  host: Record<string, AnyFunction>,
  boundary: { exports: readonly Crossing[]; externals: readonly Crossing[] },
): Record<string, AnyFunction> {
  const exports: Record<string, AnyFunction> = {};
  for (const [name, parameters, result] of boundary.exports) {
    exports[name] = (...values) => {
      refreshViews();
      return toWasm(kernel[name](...parameters.map((type, index) => fromWasm(values[index], type))), result);
    };
  }
  const linked: Record<string, AnyFunction> = {};
  for (const [name, parameters, result] of boundary.externals) {
    linked[name] = Object.hasOwn(exports, name)
      ? kernel[name]
      : (...values) => fromWasm(host[name](...parameters.map((type, index) => toWasm(values[index], type))), result);
  }
  attachMachine(to, { ...linked, onDispatch: host.onDispatch });
  return exports;
}
