export { breakAssumption, dependOn } from "./assumptions.ts";
export * from "./caches/globals.ts";
export { handlerFor } from "./caches/handlers.ts";
export {
  defineKeyed,
  getKeyed,
  setKeyed,
  testIn,
  tryGetKeyed,
  trySetKeyed,
  typedFeedbackOf,
} from "./caches/keyed.ts";
export { getNamed, getNamedFromSuper, getUncached, testInstanceOf, tryGetNamed } from "./caches/loads.ts";
export { defineNamed, setNamed, trySetNamed } from "./caches/stores.ts";
export * from "./creation/arguments.ts";
export {
  closureShape,
  createClosure,
  createReceiver,
  functionLengthOf,
  functionNameOf,
  functionPrototypeOf,
  makeConstructor,
  setFunctionPrototype,
} from "./creation/functions.ts";
export * from "./creation/objects.ts";
export * from "./creation/realm.ts";
export * from "./creation/symbols.ts";
export * from "./elements/arrays.ts";
export * from "./elements/stores.ts";
export * from "./elements/typed.ts";
export { existingIdentityHash, identityHash } from "./identity.ts";
export * from "./keys.ts";
export * from "./numbers/index.ts";
export * from "./primitives/index.ts";
export * from "./properties/access.ts";
export { assumptionOfCell, writeCell } from "./properties/cells.ts";
export * from "./properties/copy.ts";
export { addNamed, defineOwn, defineOwnAccessor, deleteOwn } from "./properties/define.ts";
export * from "./properties/for-in.ts";
export * from "./properties/integrity.ts";
export * from "./properties/listing.ts";
export { ABSENT, foundValue, ownAttributes, ownValue } from "./properties/lookup.ts";
export { changePrototype, protect, validityOf, wouldBeCyclic } from "./properties/prototypes.ts";
export { mayBindTraps, skipProxies } from "./properties/proxies.ts";
export * from "./shapes/access.ts";
export { assumptionOfField, ownBox, readField, reserveLocation } from "./shapes/fields.ts";
export { createShape, finishSlackTracking } from "./shapes/roots.ts";
export { childShape, findTransition, tryChildShape } from "./shapes/transitions.ts";
export * from "./storage.ts";
export * from "./strings/index.ts";
