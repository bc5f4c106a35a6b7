import { type Callback, nextTick, requireFunction } from "../tasks.ts";
import promises from "./dns/promises.ts";

/** The callback gets a list as one argument, and a record's fields as one each. */
function withCallback(original: Callback): Callback {
  const made = (...values: unknown[]): void => {
    const callback = values.pop();
    requireFunction(callback);
    (original(...values) as Promise<object>).then(
      (result) => nextTick(callback, null, ...(Array.isArray(result) ? [result] : Object.values(result))),
      (error) => nextTick(callback, error),
    );
  };
  return Object.assign(made, { [Symbol.for("nodejs.util.promisify.custom")]: original });
}

export default {
  ...Object.fromEntries(Object.entries(promises).map(([name, original]) => [name, withCallback(original)])),
  promises,
  NOTFOUND: "ENOTFOUND",
  ADDRCONFIG: 32,
  V4MAPPED: 8,
  ALL: 16,
};
