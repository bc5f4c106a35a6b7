import type { CodedError } from "../errors.ts";
import { type OptionsGiven, readArguments } from "../fs/arguments.ts";
import { Dir } from "../fs/directory.ts";
import * as entries from "../fs/entries.ts";
import * as files from "../fs/files.ts";
import { Dirent, Stats } from "../fs/stats.ts";
import { constants, runAsync, runPromise, runSync, type Steps } from "../fs/steps.ts";
import { defineLazy } from "../globals.ts";
import { load } from "../host.ts";
import { type Callback, requireFunction } from "../tasks.ts";

const streams = () => load<typeof import("../fs/streams.ts")>("fs/streams");

/** A refusal is not an answer, so it is thrown. */
function* exists(path: unknown): Steps<boolean> {
  try {
    yield* entries.access(path);
    return true;
  } catch (error) {
    if ((error as CodedError).code === "ERR_ACCESS_DENIED") throw error;
    return false;
  }
}

const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

/** For a callback that gets two results. */
function promisifyAs(original: Callback, first: string, second: string): void {
  const value = (...values: unknown[]) =>
    new Promise((resolve, reject) =>
      original(...values, (error: unknown, count: number, data: unknown) =>
        error ? reject(error) : resolve({ [first]: count, [second]: data }),
      ),
    );
  Object.defineProperty(original, PROMISIFIED, { value });
}

const fs: Record<string, unknown> = {
  constants,
  F_OK: constants.F_OK,
  R_OK: constants.R_OK,
  W_OK: constants.W_OK,
  X_OK: constants.X_OK,
  Stats,
  Dir,
  Dirent,
  existsSync: (path: unknown): boolean => runSync(exists(path)),
  exists: (path: unknown, callback: Callback): void => runAsync(exists(path), (_, found) => callback(found ?? false)),
  createReadStream: (path: unknown, options?: OptionsGiven) => Reflect.construct(streams().ReadStream, [path, options]),
  createWriteStream: (path: unknown, options?: OptionsGiven) =>
    Reflect.construct(streams().WriteStream, [path, options]),
};

for (const [name, steps] of Object.entries({ ...files, ...entries }) as [string, Callback][]) {
  const givesBuffer = /^(read|write)v?$/.test(name);
  const sync = (...values: unknown[]): unknown => runSync(steps(...values) as Steps<unknown>);
  const withCallback = (...values: unknown[]): void => {
    const callback = name === "close" && values.length === 1 ? () => {} : values.pop();
    requireFunction(callback, "cb");
    if (name === "read") values.push(...readArguments(values.splice(1)));
    runAsync(steps(...values) as Steps<unknown>, (error, result) => {
      if (result === undefined) callback(error);
      else if (givesBuffer) callback(error, result, values[1]);
      else callback(error, result);
    });
  };
  if (givesBuffer)
    promisifyAs(
      withCallback,
      name[0] === "r" ? "bytesRead" : "bytesWritten",
      name.endsWith("v") ? "buffers" : "buffer",
    );
  fs[name] = name === "realpath" ? Object.assign(withCallback, { native: withCallback }) : withCallback;
  fs[`${name}Sync`] = name === "realpath" ? Object.assign(sync, { native: sync }) : sync;
}

Object.defineProperty(fs.exists, PROMISIFIED, { value: (path: unknown) => runPromise(exists(path)) });
defineLazy(fs, "promises", () => load<{ default: unknown }>("node/fs/promises").default, true);
defineLazy(fs, "ReadStream", () => streams().ReadStream, true);
defineLazy(fs, "WriteStream", () => streams().WriteStream, true);

export default fs;
