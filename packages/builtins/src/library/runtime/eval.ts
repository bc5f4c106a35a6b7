/** Code that is compiled while the guest runs. */

import {
  AsyncFunctionPrototype,
  AsyncGeneratorFunctionPrototype,
  FunctionPrototype,
  GeneratorFunctionPrototype,
  globalObject,
} from "../intrinsics.ts";
import { Call, CallWithArray, type GuestValue, host, kernel } from "../macros.ts";
import { ThrowNotCallable } from "../operations/calls.ts";
import { defineMethods } from "../operations/define.ts";
import { evalError } from "../operations/errors.ts";
import { GetPrototypeFromConstructor } from "../operations/functions.ts";
import { globalThisValue } from "./globals.ts";

export type FunctionKeyword = "function" | "function*" | "async function" | "async function*";

let canCompileStrings = true;

export function forbidCompilingStrings(): void {
  canCompileStrings = false;
}

/** https://tc39.es/ecma262/#sec-hostensurecancompilestrings */
function HostEnsureCanCompileStrings(): void {
  if (!canCompileStrings) throw evalError("Code generation from strings disallowed for this context");
}

/** https://tc39.es/ecma262/#sec-eval-x */
function indirectEval(source: unknown): unknown {
  if (typeof source !== "string") return source;
  HostEnsureCanCompileStrings();
  return Call(host.compileEval(source, undefined, undefined), globalThisValue());
}

/** A call by the name `eval`, which is direct if the callee is this realm's. */
export function CallPossibleEval(
  callee: unknown,
  receiver: unknown,
  values: unknown[],
  scope: unknown,
  environment: unknown,
): unknown {
  if (typeof callee !== "function") ThrowNotCallable(callee);
  if (callee !== indirectEval) return CallWithArray(callee, receiver, values);
  const source = values.length === 0 ? undefined : values[0];
  if (typeof source !== "string") return source;
  HostEnsureCanCompileStrings();
  return Call(host.compileEval(source, scope, environment), undefined);
}

function prototypeFor(keyword: FunctionKeyword): object {
  if (keyword === "function") return FunctionPrototype;
  if (keyword === "function*") return GeneratorFunctionPrototype;
  return keyword === "async function" ? AsyncFunctionPrototype : AsyncGeneratorFunctionPrototype;
}

/** https://tc39.es/ecma262/#sec-createdynamicfunction */
export function CreateDynamicFunction(newTarget: unknown, keyword: FunctionKeyword, texts: unknown[]): GuestValue {
  let parameters = "";
  for (let index = 0; index < texts.length - 1; index++) parameters += index === 0 ? `${texts[0]}` : `,${texts[index]}`;
  const body = texts.length === 0 ? "" : `${texts[texts.length - 1]}`;
  HostEnsureCanCompileStrings();
  const created = host.compileDynamicFunction(keyword, parameters, body);
  const fallback = prototypeFor(keyword);
  const prototype = GetPrototypeFromConstructor(newTarget, fallback);
  if (prototype !== fallback) kernel.changePrototype(created, prototype);
  return created;
}

defineMethods(globalObject, { eval: indirectEval });
