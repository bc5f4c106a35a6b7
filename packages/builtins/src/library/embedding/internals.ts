/** What a runtime that is written in guest code needs beyond the language. The isolate's `Internals` describes each. */

import { IterationKind, JSIterator, JSPromise, JSProxy, KeyFilter, Realm, Type } from "@flatplane/layout";
import { globalObject } from "../intrinsics.ts";
import { type GuestValue, getField, hasType, hole, IsObject, kernel, setField } from "../macros.ts";
import { evaluateModuleSource, importModule, importModuleNow } from "../module/import.ts";
import { setModuleLoader } from "../module/load.ts";
import { append } from "../operations/lists.ts";
import { EnqueueMicrotask, RunMicrotasks } from "../promise/jobs.ts";
import { setRejectionTracker } from "../promise/rejections.ts";
import { forbidCompilingStrings } from "../runtime/eval.ts";

function promiseDetails(promise: unknown): unknown {
  if (!hasType(promise, Type.JSPromise)) return undefined;
  return [getField(promise, JSPromise.state), getField(promise, JSPromise.result)];
}

function proxyDetails(proxy: unknown): unknown {
  if (!hasType(proxy, Type.JSProxy)) return undefined;
  return [getField(proxy, JSProxy.target), getField(proxy, JSProxy.handler)];
}

function previewEntries(iterator: unknown): unknown[] {
  const items: unknown[] = [];
  if (!hasType(iterator, Type.JSMapIterator) && !hasType(iterator, Type.JSSetIterator)) return [items, false];
  const givesPairs = getField(iterator, JSIterator.kind) === IterationKind.Entries;
  const copy = kernel.copyIterator(iterator);
  for (let item = kernel.stepCollectionIterator(copy); item !== hole(); item = kernel.stepCollectionIterator(copy)) {
    if (givesPairs) append(items, item[0]);
    append(items, givesPairs ? item[1] : item);
  }
  return [items, givesPairs];
}

function namedKeys(object: GuestValue): unknown {
  if (!IsObject(object) || hasType(object, Type.JSProxy)) return [];
  return kernel.ownKeys(object, KeyFilter.Strings | KeyFilter.Symbols | KeyFilter.WithoutIndices);
}

function setGlobalThis(proxy: unknown): void {
  if (hasType(proxy, Type.JSProxy)) setField(kernel.currentRealm(), Realm.globalThis, proxy);
}

/** `typeNames` is indexed by instance type. */
export function createInternals(
  typeNames: string[],
  locate: unknown,
  createRealm: unknown,
  compileScript: unknown,
): GuestValue {
  return {
    __proto__: null,
    typeName: (value: unknown): string => (IsObject(value) ? typeNames[kernel.typeOf(value)] : ""),
    isHandled: (promise: unknown): boolean => hasType(promise, Type.JSPromise) && getField(promise, JSPromise.handled),
    promiseDetails,
    proxyDetails,
    previewEntries,
    namedKeys,
    locate,
    hasMicrotasks: (): boolean => kernel.hasMicrotasks(),
    runMicrotasks: RunMicrotasks,
    enqueueMicrotask: EnqueueMicrotask,
    asyncContext: (): unknown => kernel.asyncContext(),
    setAsyncContext: (context: unknown): void => kernel.setAsyncContext(context),
    createRealm,
    compileScript,
    globalObject,
    setGlobalThis,
    forbidCompilingStrings,
    trackRejections: setRejectionTracker,
    setModuleLoader,
    importModule,
    importModuleNow,
    evaluateModuleSource,
  };
}
