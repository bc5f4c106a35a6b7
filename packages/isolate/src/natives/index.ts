/**
 * `--allow-natives-syntax`. The parser reads `%Name` as an identifier, and each context has a global constant of that
 * name, which no other syntax can spell and which is no property of the global object.
 */

import { UNDEFINED } from "@flatplane/layout";
import type { Boundary } from "../boundary/boundary.ts";
import { OBJECTS } from "./objects.ts";
import { TIERS } from "./tiers.ts";

const NATIVES = { ...TIERS, ...OBJECTS };

export const isNative = (name: string): boolean => Object.hasOwn(NATIVES, name);

/** In the running realm. Objects may move. */
export function defineNatives(boundary: Boundary): void {
  const { engine, hostFunctions } = boundary;
  for (const [name, native] of Object.entries(NATIVES)) {
    const callee = hostFunctions.create({
      invoke(_, values) {
        const [first = UNDEFINED, second = UNDEFINED] = engine.values.readArray(values);
        return native(boundary, first, second) ?? UNDEFINED;
      },
    });
    const handle = engine.handles.add(callee);
    const key = engine.withRoom(() => engine.values.name(`%${name}`));
    engine.withValue(key, (each) => engine.kernel.declareLexical(each, 1));
    engine.kernel.initializeLexical(key, engine.handles.get(handle));
  }
}
