import type { OptionsGiven } from "../../fs/arguments.ts";
import * as entries from "../../fs/entries.ts";
import * as files from "../../fs/files.ts";
import { constants, runPromise, type Steps } from "../../fs/steps.ts";
import { load } from "../../host.ts";
import type { Callback } from "../../tasks.ts";

const streams = () => load<typeof import("../../fs/streams.ts")>("fs/streams");

function promised<Values extends unknown[], Result>(steps: (...values: Values) => Steps<Result>) {
  return (...values: Values): Promise<Result> => {
    try {
      return runPromise(steps(...values));
    } catch (error) {
      return Promise.reject(error);
    }
  };
}

class FileHandle {
  constructor(public fd: number) {}

  async read(buffer: ArrayBufferView = Buffer.alloc(16_384), ...range: never[]) {
    return { __proto__: null, bytesRead: await runPromise(files.read(this.fd, buffer, ...range)), buffer };
  }

  async write(buffer: string | ArrayBufferView, ...range: never[]) {
    return { __proto__: null, bytesWritten: await runPromise(files.write(this.fd, buffer, ...range)), buffer };
  }

  readonly readFile = promised((options?: OptionsGiven) => files.readFile(this.fd, options));
  readonly writeFile = promised((data: unknown, options?: OptionsGiven) => files.writeFile(this.fd, data, options));
  readonly appendFile = this.writeFile;
  readonly stat = promised(() => files.fstat(this.fd));
  readonly truncate = promised((length?: number) => files.ftruncate(this.fd, length));
  readonly sync = promised(() => files.fsync(this.fd));
  readonly datasync = this.sync;

  createReadStream(options?: object) {
    return this.#own(new (streams().ReadStream)(undefined, { ...options, fd: this.fd } as object));
  }

  createWriteStream(options?: object) {
    return this.#own(new (streams().WriteStream)(undefined, { ...options, fd: this.fd } as object));
  }

  readLines(options?: object) {
    return new (load<typeof import("../readline.ts")>("node/readline").Interface)(this.createReadStream(options));
  }

  async close(): Promise<void> {
    const { fd } = this;
    this.fd = -1;
    if (fd >= 0) await runPromise(files.close(fd));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** A stream closes the file when it is destroyed, and the number may then be given to another. */
  #own<Stream extends { _destroy(error: Error | null, done: Callback): void }>(stream: Stream): Stream {
    const destroy = stream._destroy;
    stream._destroy = (error, done) => {
      if (this.fd < 0) done(error);
      else destroy.call(stream, error, done);
      this.fd = -1;
    };
    return stream;
  }
}

const { readFile, writeFile, appendFile, truncate } = files;
const functions = Object.entries({ ...entries, readFile, writeFile, appendFile, truncate });

export default {
  ...Object.fromEntries(functions.map(([name, steps]) => [name, promised(steps as () => Steps<unknown>)])),
  constants,
  open: promised(function* (...values: Parameters<typeof files.open>): Steps<FileHandle> {
    return new FileHandle(yield* files.open(...values));
  }),
};
