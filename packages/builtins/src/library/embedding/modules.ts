/** Makes a loader of what an embedder gave as a context's `modules`. */

import { Call, type GuestValue, host, kernel } from "../macros.ts";
import { setModuleLoader } from "../module/load.ts";
import { describe, plainError, typeError } from "../operations/errors.ts";
import { IsPromise, NewPromise, PerformPromiseThen } from "../promise/operations.ts";

const MAX_SPECIFIER_LENGTH = 32_768;

/** Checks an embedder's answer, now or when its promise is fulfilled. */
function checkAnswer(answer: GuestValue, check: (answer: unknown) => string): unknown {
  if (!IsPromise(answer)) return check(answer);
  const checked = NewPromise();
  PerformPromiseThen(answer, check, undefined, checked);
  return checked;
}

function textOf(answer: unknown, name: string, role: string): string {
  if (typeof answer === "string") return answer;
  if (answer === undefined || answer === null) throw plainError(`Cannot find module '${describe(name)}'`);
  throw typeError(`The ${role} of the module '${describe(name)}' must be a string`);
}

/** Takes the isolate's ModuleSettings. */
export function setModules(settings: object): void {
  const sources = kernel.ownValue(settings, "modules.sources");
  const load = kernel.ownValue(settings, "modules.load");
  const resolve = kernel.ownValue(settings, "modules.resolve");
  const findSource = (key: string): unknown => kernel.ownValue(sources, key) ?? kernel.ownValue(sources, `./${key}`);
  setModuleLoader({
    resolve: (specifier, referrer, type) => {
      if (specifier.length > MAX_SPECIFIER_LENGTH)
        throw typeError(`The module specifier '${describe(specifier)}' is too long`);
      if (resolve === undefined) return host.joinSpecifier(specifier, referrer);
      return checkAnswer(Call(resolve, undefined, specifier, referrer, type), (key) => textOf(key, specifier, "key"));
    },
    load: (key, type) => {
      const answer = sources === undefined ? Call(load, undefined, key, type) : findSource(key);
      return checkAnswer(answer, (source) => textOf(source, key, "source"));
    },
    initializeMeta: (meta, key) => kernel.createDataProperty(meta, "url", key, false),
  });
}
