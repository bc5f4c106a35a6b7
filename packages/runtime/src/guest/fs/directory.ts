import { codedError } from "../errors.ts";
import { type Callback, nextTick } from "../tasks.ts";
import type { Dirent } from "./stats.ts";

function later<Result>(action: () => Result, callback?: Callback): Promise<Result> | undefined {
  const result = new Promise<Result>((resolve) => resolve(action()));
  if (!callback) return result;
  result.then(
    (value) => nextTick(callback, null, value),
    (error) => nextTick(callback, error),
  );
  return undefined;
}

/** The entries are all read when it is opened. */
export class Dir {
  #entries: Iterator<Dirent, undefined> | undefined;

  constructor(
    readonly path: string,
    entries: Dirent[],
  ) {
    this.#entries = entries.values();
  }

  readSync(): Dirent | null {
    if (!this.#entries) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries.next().value ?? null;
  }

  closeSync(): void {
    this.readSync();
    this.#entries = undefined;
  }

  read(callback?: Callback) {
    return later(() => this.readSync(), callback);
  }

  close(callback?: Callback) {
    return later(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    try {
      for (let entry = this.readSync(); entry; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }
}
