/** The inner loop of the methods that combine or compare two Sets. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { HOLE, TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel } from "@flatplane/layout/kernel";
import { MAX_STEPS, stepCollectionIterator } from "../iterators.ts";
import { collectionDelete, collectionHas, setAdd } from "./operations.ts";

/** What is done about a key. */
export const KeyAction = { Skip: 0, Add: 1, Delete: 2, Stop: 3 } as const;

/** Gives a sentinel, or anything else. @inline */
export function actOnKey(result: Value, key: Value, action: i32): Value {
  if (action === KeyAction.Add) return setAdd(result, key);
  return action === KeyAction.Delete ? collectionDelete(result, key) : UNDEFINED;
}

/** Steps a Set's iterator for a while, and acts on each key by whether `set` has it. Gives the first step that it leaves to its caller. */
export function actOnKeys(result: Value, iterator: Value, set: Value, ifPresent: i32, ifAbsent: i32): Value {
  for (let steps = 0; ; steps++) {
    const key = stepCollectionIterator(iterator);
    if (key === HOLE || steps === MAX_STEPS) return key;
    const found = ifPresent === ifAbsent ? TRUE : collectionHas(set, key);
    const action = found === TRUE ? ifPresent : ifAbsent;
    if (isSentinel(found) || action === KeyAction.Stop || isSentinel(actOnKey(result, key, action))) return key;
    charge(2);
  }
}
