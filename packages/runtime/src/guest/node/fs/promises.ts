import type { Readable } from "node:stream";
import { Chunks, type OptionsGiven, readArguments, type Time } from "../../fs/arguments.ts";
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

  async read(...given: unknown[]) {
    const [buffer, ...range] = readArguments(given);
    return { __proto__: null, bytesRead: await runPromise(files.read(this.fd, buffer, ...range)), buffer };
  }

  async readv(buffers: ArrayBufferView[], position?: number) {
    return { __proto__: null, bytesRead: await runPromise(files.readv(this.fd, buffers, position)), buffers };
  }

  async writev(buffers: ArrayBufferView[], position?: number) {
    return { __proto__: null, bytesWritten: await runPromise(files.writev(this.fd, buffers, position)), buffers };
  }

  async write(buffer: string | ArrayBufferView, ...range: never[]) {
    return { __proto__: null, bytesWritten: await runPromise(files.write(this.fd, buffer, ...range)), buffer };
  }

  readonly readFile = promised((options?: OptionsGiven) => files.readFile(this.fd, options));
  readonly writeFile = promised((data: unknown, options?: OptionsGiven) =>
    files.writeFile(this.fd, Chunks.from(data), options),
  );
  readonly appendFile = this.writeFile;
  readonly stat = promised((options?: { bigint?: boolean }) => files.fstat(this.fd, options));
  readonly chmod = promised((mode: number) => files.fchmod(this.fd, mode));
  readonly utimes = promised((accessed: Time, modified: Time) => files.futimes(this.fd, accessed, modified));
  readonly truncate = promised((length?: number) => files.ftruncate(this.fd, length));
  readonly sync = promised(() => files.fsync(this.fd));
  readonly datasync = this.sync;

  createReadStream(options?: object) {
    return this.#own(Reflect.construct(streams().ReadStream, [undefined, { ...options, fd: this.fd }]) as Readable);
  }

  createWriteStream(options?: object) {
    return this.#own(Reflect.construct(streams().WriteStream, [undefined, { ...options, fd: this.fd }]));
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

const { readFile, truncate } = files;
const [writeFile, appendFile] = [files.writeFile, files.appendFile].map(
  (steps) => (file: unknown, data: unknown, options?: OptionsGiven) => steps(file, Chunks.from(data), options),
);
const functions = Object.entries({ ...entries, readFile, writeFile, appendFile, truncate });

export default {
  ...Object.fromEntries(functions.map(([name, steps]) => [name, promised(steps as () => Steps<unknown>)])),
  constants,
  open: promised(function* (...values: Parameters<typeof files.open>): Steps<FileHandle> {
    return new FileHandle(yield* files.open(...values));
  }),
};
