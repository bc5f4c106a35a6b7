import type { Readable, Writable } from "node:stream";
import { load } from "../host.ts";
import { Chunks, type OptionsGiven, readArguments, type Time } from "./arguments.ts";
import * as files from "./files.ts";
import { runPromise, type Steps } from "./steps.ts";

const streams = () => load<typeof import("./streams.ts")>("fs/streams");

export class FileHandle {
  readonly #running = new Set<Promise<unknown>>();
  #closed: Promise<void> | undefined;

  constructor(public fd: number) {}

  async read(...given: unknown[]) {
    const [buffer, ...range] = readArguments(given);
    return { __proto__: null, bytesRead: await this.#run(files.read, buffer, ...range), buffer };
  }

  async readv(buffers: ArrayBufferView[], position?: number) {
    return { __proto__: null, bytesRead: await this.#run(files.readv, buffers, position), buffers };
  }

  async writev(buffers: ArrayBufferView[], position?: number) {
    return { __proto__: null, bytesWritten: await this.#run(files.writev, buffers, position), buffers };
  }

  async write(buffer: string | ArrayBufferView, ...range: never[]) {
    return { __proto__: null, bytesWritten: await this.#run(files.write, buffer, ...range), buffer };
  }

  readonly readFile = (options?: OptionsGiven) => this.#run(files.readFile, options);
  readonly writeFile = (data: unknown, options?: OptionsGiven) =>
    this.#run(files.writeFile, Chunks.from(data), options);
  readonly appendFile = this.writeFile;
  readonly stat = (options?: { bigint?: boolean }) => this.#run(files.fstat, options);
  readonly chmod = (mode: number) => this.#run(files.fchmod, mode);
  readonly utimes = (accessed: Time, modified: Time) => this.#run(files.futimes, accessed, modified);
  readonly truncate = (length?: number) => this.#run(files.ftruncate, length);
  readonly sync = () => this.#run(files.fsync);
  readonly datasync = this.sync;

  createReadStream(options?: object): Readable {
    return Reflect.construct(streams().ReadStream, [undefined, { ...options, fd: this }]);
  }

  createWriteStream(options?: object): Writable {
    return Reflect.construct(streams().WriteStream, [undefined, { ...options, fd: this }]);
  }

  readLines(options?: object) {
    return new (load<typeof import("../node/readline.ts")>("node/readline").Interface)(this.createReadStream(options));
  }

  /** Waits for the operations that have begun. */
  close(): Promise<void> {
    const { fd } = this;
    this.fd = -1;
    const close = () => runPromise(files.close(fd));
    this.#closed ??= this.#running.size === 0 ? close() : Promise.allSettled(this.#running).then(close);
    return this.#closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #run<Values extends unknown[], Result>(
    steps: (fd: number, ...values: Values) => Steps<Result>,
    ...values: Values
  ): Promise<Result> {
    const result = runPromise(steps(this.fd, ...values));
    this.#running.add(result);
    try {
      return await result;
    } finally {
      this.#running.delete(result);
    }
  }
}
