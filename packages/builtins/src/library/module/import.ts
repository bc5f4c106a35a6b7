/** The ways into a module: `import()`, the embedder's imports, and `import.meta`. */

import { JSPromise, PromiseState, Script } from "@flatplane/layout";
import { OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, type GuestValue, getField, IsObject } from "../macros.ts";
import { describe, plainError, typeError } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";
import { EnumerableOwnKeys } from "../operations/objects.ts";
import { enqueueJob } from "../promise/jobs.ts";
import { NewPromise, RejectPromise, ResolvePromise, whenSettled } from "../promise/operations.ts";
import { Evaluate, failIfAbandoned } from "./evaluate.ts";
import { reachableModules } from "./exports.ts";
import { Link } from "./link.ts";
import { compileModule, loadGraph, moduleLoader, scriptOf } from "./load.ts";
import { GetModuleNamespace } from "./namespace.ts";
import { type Module, type ModuleRequest, Status } from "./record.ts";

/** https://tc39.es/ecma262/#sec-ContinueDynamicImport */
function linkAndEvaluate(module: Module, promise: object): void {
  try {
    Link(module);
    whenSettled(Evaluate(module), () => ResolvePromise(promise, GetModuleNamespace(module)), RejectPromise, promise);
  } catch (error) {
    RejectPromise(promise, error);
  }
}

function importRequest(request: ModuleRequest, referrer: string | undefined, promise: object): object {
  const onLoaded = (): void => enqueueJob(linkAndEvaluate, request.module as Module, promise, undefined);
  loadGraph(request, referrer, onLoaded, (error) => RejectPromise(promise, error));
  return promise;
}

/** A promise of the namespace. */
export function importModule(specifier: string, referrer: string | undefined): object {
  return importRequest({ specifier, attributes: [], module: undefined }, referrer, NewPromise());
}

/** Runs source text as a module that nothing can import. Gives a promise of its namespace. */
export function evaluateModuleSource(source: string, key: string): object {
  return importRequest({ specifier: key, attributes: [], module: compileModule(key, source) }, undefined, NewPromise());
}

function codedError(code: string, message: string): GuestValue {
  const error = plainError(message);
  error.code = code;
  return error;
}

/** Throws if evaluating a module would have to wait, or is under way. */
function requireSynchronous(root: Module): void {
  const modules = reachableModules(root, "requests");
  for (let at = 0; at < modules.length; at++) {
    failIfAbandoned(modules[at]);
    const { status, hasTopLevelAwait, key } = modules[at];
    if (status === Status.Evaluating)
      throw codedError("ERR_REQUIRE_CYCLE_MODULE", `Cannot require() ES Module ${key} in a cycle.`);
    if (hasTopLevelAwait) {
      throw codedError(
        "ERR_REQUIRE_ASYNC_MODULE",
        "require() cannot be used on an ESM graph with top-level await. Use import() instead.",
      );
    }
  }
}

/** The namespace, for a loader that answers at once and a graph without top-level await. */
export function importModuleNow(specifier: string, referrer: string | undefined): object {
  const request: ModuleRequest = { specifier, attributes: [], module: undefined };
  let isLoaded = false;
  const failures: unknown[] = [];
  const onLoaded = (): void => {
    isLoaded = true;
  };
  loadGraph(request, referrer, onLoaded, (error) => append(failures, error));
  if (failures.length > 0) throw failures[0];
  if (!isLoaded) throw typeError(`Cannot import '${describe(specifier)}' synchronously: its loader is asynchronous`);
  const module = request.module as Module;
  Link(module);
  requireSynchronous(module);
  const promise = Evaluate(module);
  if (getField(promise, JSPromise.state) !== PromiseState.Rejected) return GetModuleNamespace(module);
  // The caller hears of it instead.
  whenSettled(promise, onLoaded, onLoaded, undefined);
  throw getField(promise, JSPromise.result);
}

function readAttributes(options: GuestValue): string[] {
  const attributes: string[] = [];
  if (options === undefined) return attributes;
  if (!IsObject(options as unknown)) throw typeError("The second argument of import() must be an object");
  const given = options.with;
  if (given === undefined) return attributes;
  if (!IsObject(given as unknown)) throw typeError("The 'with' option must be an object");
  const keys = EnumerableOwnKeys(given);
  for (let index = 0; index < keys.length; index++) {
    const value = given[keys[index]];
    if (typeof value !== "string") throw typeError("Import attribute value must be a string");
    append(attributes, keys[index]);
    append(attributes, value);
  }
  return attributes;
}

/** https://tc39.es/ecma262/#sec-evaluate-import-call */
export function DynamicImport(caller: unknown, specifier: unknown, options: unknown): object {
  const promise = NewPromise();
  try {
    const request = { specifier: `${specifier}`, attributes: readAttributes(options), module: undefined };
    importRequest(request, getField(scriptOf(caller), Script.name), promise);
  } catch (error) {
    RejectPromise(promise, error);
  }
  return promise;
}

export function GetImportMeta(caller: unknown): object {
  const module = getField<Module>(scriptOf(caller), Script.module);
  if (module.meta !== undefined) return module.meta;
  const meta = OrdinaryObjectCreate(null);
  if (moduleLoader?.initializeMeta !== undefined) Call(moduleLoader.initializeMeta, undefined, meta, module.key);
  module.meta = meta;
  return meta;
}
