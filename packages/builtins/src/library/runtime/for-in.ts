import { Attribute } from "@flatplane/layout";
import { forInNextEntry, forInPrepareEntry } from "../../kernel/for-in.ts";
import { fastEntry, kernel } from "../macros.ts";
import { ToObject } from "../operations/conversions.ts";
import { attributesOf, GetPrototypeOf, isExotic } from "../operations/internal-methods.ts";
import { ForInKeys } from "../operations/objects.ts";

export function ForInPrepare(subject: unknown): unknown {
  fastEntry(forInPrepareEntry);
  const object = ToObject(subject);
  return kernel.createForInState(object, ForInKeys(object));
}

/** As in V8, an exotic object is asked about each of its keys only when that key's turn comes. */
function isStillListed(start: object, key: string): boolean {
  for (let object = start; object !== null; object = GetPrototypeOf(object)) {
    const attributes = attributesOf(object, key);
    if (attributes >= 0) return (attributes & Attribute.Enumerable) !== 0 || !isExotic(object);
  }
  return false;
}

/** The next key that has not been deleted, or undefined. */
export function ForInNext(state: unknown): string | undefined {
  fastEntry(forInNextEntry);
  const object = kernel.forInObject(state);
  for (;;) {
    const key = kernel.takeForInKey(state);
    if (key === undefined || isStillListed(object, key)) return key;
  }
}
