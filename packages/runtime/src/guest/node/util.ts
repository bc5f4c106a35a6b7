import { invalidValue } from "../errors.ts";
import { defineLazy } from "../globals.ts";
import { load } from "../host.ts";
import { type Callback, nextTick, requireFunction } from "../tasks.ts";

const inspection = () => load<typeof import("../inspect.ts")>("inspect");
const processModule = () => load<typeof import("./process.ts")>("node/process");
const CUSTOM = Symbol.for("nodejs.util.promisify.custom");

function promisify(original: Callback): Callback {
  requireFunction(original, "original");
  function promisified(this: unknown, ...values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      original.call(this, ...values, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  }
  const made =
    Reflect.get(original, CUSTOM) ?? Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
  return Object.defineProperty(made, CUSTOM, { value: made, configurable: true });
}
promisify.custom = CUSTOM;

function callbackify(original: (...values: unknown[]) => Promise<unknown>): Callback {
  requireFunction(original, "original");
  return function (this: unknown, ...values: unknown[]): void {
    const callback = values.pop();
    requireFunction(callback, "last argument");
    const falsy = (reason: unknown) =>
      Object.assign(new Error("Promise was rejected with falsy value"), { code: "ERR_FALSY_VALUE_REJECTION", reason });
    original.apply(this, values).then(
      (value) => nextTick(callback.bind(this), null, value),
      (reason) => nextTick(callback.bind(this), reason || falsy(reason)),
    );
  };
}

function inherits(child: Callback, parent: Callback): void {
  requireFunction(child, "ctor");
  requireFunction(parent, "superCtor");
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

function deprecate(original: Callback, message: string, code?: string): Callback {
  let hasWarned = false;
  function deprecated(this: unknown, ...values: unknown[]): unknown {
    if (!hasWarned) processModule().emitWarning(message, "DeprecationWarning", code);
    hasWarned = true;
    return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
  }
  deprecated.prototype = original.prototype;
  return deprecated;
}

function debuglog(section: string): Callback {
  const name = section.toUpperCase();
  const enabled = (process.env.NODE_DEBUG ?? "").toUpperCase().split(",").includes(name);
  const log = (...values: unknown[]) =>
    enabled && console.error("%s %d: %s", name, process.pid, inspection().format(...values));
  return Object.assign(log, { enabled });
}

function styleText(format: string | string[], text: string): string {
  return [format].flat().reduceRight((styled, name) => {
    const codes = inspection().inspect.colors[name];
    if (!codes) throw invalidValue("format", name);
    return `\x1b[${codes[0]}m${styled}\x1b[${codes[1]}m`;
  }, text);
}

const types = () => load<typeof import("./util/types.ts")>("node/util/types").default;

/** Node 20 still has these, and older packages use them. */
const OLD_TESTS: Record<string, (value: unknown) => boolean> = {
  isArray: Array.isArray,
  isBoolean: (value) => typeof value === "boolean",
  isBuffer: (value) => Buffer.isBuffer(value),
  isDate: (value) => types().isDate(value),
  isError: (value) => types().isNativeError(value) || value instanceof Error,
  isFunction: (value) => typeof value === "function",
  isNull: (value) => value === null,
  isNullOrUndefined: (value) => value === null || value === undefined,
  isNumber: (value) => typeof value === "number",
  isObject: (value) => typeof value === "object" && value !== null,
  isPrimitive: (value) => Object(value) !== value,
  isRegExp: (value) => types().isRegExp(value),
  isString: (value) => typeof value === "string",
  isSymbol: (value) => typeof value === "symbol",
  isUndefined: (value) => value === undefined,
};

const util = {
  ...OLD_TESTS,
  promisify,
  callbackify,
  inherits,
  deprecate,
  debuglog,
  debug: debuglog,
  styleText,
  getSystemErrorName(errno: number): string {
    const numbers = Object.entries(load<typeof import("./os.ts")>("node/os").default.constants.errno);
    return numbers.find(([, number]) => number === -errno)?.[0] ?? `Unknown system error ${errno}`;
  },
  _extend: Object.assign,
  toUSVString: (value: unknown): string => `${value}`.toWellFormed(),
  // Wrapped, so that importing them loads nothing more.
  format: (...values: unknown[]): string => inspection().format(...values),
  formatWithOptions: (options: object, ...values: unknown[]): string =>
    inspection().formatWithOptions(options, ...values),
  stripVTControlCharacters: (text: string): string => inspection().stripVTControlCharacters(text),
  isDeepStrictEqual: (left: unknown, right: unknown): boolean =>
    load<typeof import("../deep-equal.ts")>("deep-equal").isDeepStrictEqual(left, right),
  parseArgs: (config?: object): unknown => load<typeof import("../parse-args.ts")>("parse-args").parseArgs(config),
};

defineLazy(util, "inspect", () => inspection().inspect, true);
defineLazy(util, "types", types, true);
for (const name of ["TextEncoder", "TextDecoder"]) {
  defineLazy(util, name, () => load<Record<string, unknown>>("web/text")[name], true);
}

export default util;
