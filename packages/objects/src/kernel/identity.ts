/** The hashes of what is known by identity alone: objects and symbols. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { Dictionary, EMPTY_ARRAY, JSObject, Shapes, State, type Value } from "@flatplane/layout";
import { initialize, initializeItem, isSmi, load, loadItem, shapeOf, smi, smiValue } from "@flatplane/layout/kernel";

/** A positive small integer that this isolate has seldom given before. Runs of eight share a line of a table. */
export function nextHash(): i32 {
  const count = (load32(State.nextHash) + 1) | 0;
  store32(State.nextHash, 0, count);
  const once = Math.imul((count >> 3) ^ load32(State.hashSeed), 0x61c88647);
  const twice = Math.imul(once ^ (once >>> 15), 0x2c1b3c6d);
  return (((twice ^ (twice >>> 15)) + (count & 7)) & 0x1fffffff) | 0x20000000;
}

/** An object's identity hash, or 0 while nobody has asked for one. @inline */
export function existingIdentityHash(object: Value): i32 {
  const properties = load(object, JSObject.properties);
  if (isSmi(properties)) return smiValue(properties);
  if (properties === EMPTY_ARRAY) return 0;
  if (shapeOf(properties) === Shapes.NameDictionary) return smiValue(load(properties, Dictionary.hash));
  return smiValue(loadItem(properties, 0));
}

/** A positive small integer that stays with the object wherever it moves. */
export function identityHash(object: Value): i32 {
  const existing = existingIdentityHash(object);
  if (existing !== 0) return existing;
  const hash = nextHash();
  const properties = load(object, JSObject.properties);
  if (isSmi(properties) || properties === EMPTY_ARRAY) initialize(object, JSObject.properties, smi(hash));
  else if (shapeOf(properties) === Shapes.NameDictionary) initialize(properties, Dictionary.hash, smi(hash));
  else initializeItem(properties, 0, smi(hash));
  return hash;
}
