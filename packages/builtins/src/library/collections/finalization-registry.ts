import { JSRecordHolder, Type, WeakCell } from "@flatplane/layout";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, getField, hasType, kernel, setField } from "../macros.ts";
import { defineClass, defineMethods } from "../operations/define.ts";
import { describe, incompatibleReceiver, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor, requireNew } from "../operations/functions.ts";
import { enqueueJob } from "../promise/jobs.ts";
import { forEachEntry } from "./operations.ts";
import { createSet } from "./set.ts";
import { WeakMapPrototype } from "./weak-map.ts";

interface Registry {
  readonly cleanup: unknown;
  /** A Set, which keeps each registration and so its cell alive. */
  readonly registrations: unknown;
  /** A WeakMap from a token to the Set of its registrations. */
  readonly byToken: unknown;
}

interface Registration {
  cell: unknown;
  readonly held: unknown;
  /** The Set of those with the same token, if it has one. */
  readonly siblings: unknown;
}

const FinalizationRegistryPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback */
function FinalizationRegistryConstructor(cleanup: unknown): unknown {
  requireNew(new.target, "FinalizationRegistry");
  if (typeof cleanup !== "function") throw typeError("FinalizationRegistry: cleanup must be callable");
  const object = OrdinaryCreateFromConstructor(new.target, FinalizationRegistryPrototype, Type.JSFinalizationRegistry);
  const byToken = kernel.createObjectOfType(WeakMapPrototype, Type.JSWeakMap, 0);
  const registry: Registry = { cleanup, registrations: createSet(), byToken };
  setField(object, JSRecordHolder.record, registry);
  return object;
}

function registryOf(value: unknown, method: string): Registry {
  if (hasType(value, Type.JSFinalizationRegistry)) return getField(value, JSRecordHolder.record);
  throw incompatibleReceiver(`FinalizationRegistry.prototype.${method}`, value);
}

function requireToken(token: unknown): void {
  if (!kernel.canBeHeldWeakly(token)) throw typeError(`Invalid unregisterToken ('${describe(token)}')`);
}

/** https://tc39.es/ecma262/#sec-finalization-registry.prototype.register */
function register(this: unknown, target: unknown, held: unknown, token: unknown = undefined): void {
  const registry = registryOf(this, "register");
  if (!kernel.canBeHeldWeakly(target)) throw typeError("FinalizationRegistry.prototype.register: invalid target");
  if (target === held) throw typeError("FinalizationRegistry.prototype.register: target and holdings must not be same");
  let siblings: unknown;
  if (token !== undefined) {
    requireToken(token);
    siblings = kernel.weakGet(registry.byToken, token, undefined) ?? createSet();
    kernel.weakSet(registry.byToken, token, siblings);
  }
  const registration: Registration = { cell: undefined, held, siblings };
  registration.cell = kernel.createWeakCell(target, registry, registration);
  kernel.setAdd(registry.registrations, registration);
  if (siblings !== undefined) kernel.setAdd(siblings, registration);
}

/** https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister */
function unregister(this: unknown, token: unknown): boolean {
  const registry = registryOf(this, "unregister");
  requireToken(token);
  const siblings = kernel.weakGet(registry.byToken, token, undefined);
  if (siblings === undefined) return false;
  kernel.weakDelete(registry.byToken, token);
  forEachEntry(
    siblings,
    (registration: unknown) => kernel.collectionDelete(registry.registrations, registration),
    undefined,
  );
  return kernel.collectionSize(siblings) > 0;
}

/** https://tc39.es/ecma262/#sec-cleanup-finalization-registry */
function cleanUp(cell: unknown): void {
  const registry = getField<Registry>(cell, WeakCell.registry);
  const registration = getField<Registration>(cell, WeakCell.held);
  if (!kernel.collectionDelete(registry.registrations, registration)) return;
  if (registration.siblings !== undefined) kernel.collectionDelete(registration.siblings, registration);
  Call(registry.cleanup, undefined, registration.held);
}

/** For when the job queue is empty: lets go of what WeakRefs kept, and queues one cleanup. Says whether it did. */
export function enqueueCleanup(): boolean {
  kernel.setKeptObjects(undefined);
  const cell = kernel.takeClearedCell();
  if (cell !== undefined) enqueueJob(cleanUp, cell);
  return cell !== undefined;
}

defineClass(FinalizationRegistryConstructor, "FinalizationRegistry", FinalizationRegistryPrototype);
defineMethods(FinalizationRegistryPrototype, { register, unregister });
