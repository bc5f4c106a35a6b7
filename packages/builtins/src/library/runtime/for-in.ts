import { forInNextEntry, forInPrepareEntry } from "../../kernel/for-in.ts";
import { fastEntry, kernel } from "../macros.ts";
import { ToObject } from "../operations/conversions.ts";
import { isExotic } from "../operations/internal-methods.ts";
import { ForInKeys } from "../operations/objects.ts";

export function ForInPrepare(subject: unknown): unknown {
  fastEntry(forInPrepareEntry);
  const object = ToObject(subject);
  return kernel.createForInState(object, ForInKeys(object));
}

/** The next key that has not been deleted, or undefined. */
export function ForInNext(state: unknown): string | undefined {
  fastEntry(forInNextEntry);
  const object = kernel.forInObject(state);
  for (;;) {
    const key = kernel.takeForInKey(state);
    if (key === undefined || isExotic(object) || key in object) return key;
  }
}
