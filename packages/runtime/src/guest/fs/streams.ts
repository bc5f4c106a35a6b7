import { Readable, Writable } from "node:stream";
import type { Done } from "../requests.ts";
import { buffers, type OptionsGiven, STANDARD_STREAMS, toOptions } from "./arguments.ts";
import { close, open, read, write } from "./files.ts";
import { runAsync } from "./steps.ts";

interface StreamOptions {
  encoding?: BufferEncoding;
  flags?: string;
  mode?: number;
  fd?: number | { fd: number };
  start?: number;
  end?: number;
  autoClose?: boolean;
  highWaterMark?: number;
}

type Callback = (error?: Error | null) => void;

/** What the two kinds of stream share: opening, a position, and closing once no call is running. */
class OpenFile {
  fd: number | null;
  position: number | null;
  private whenIdle: (() => void) | undefined;
  private isBusy = false;

  constructor(
    private readonly stream: Readable | Writable,
    private readonly path: unknown,
    private readonly options: StreamOptions,
  ) {
    this.fd =
      typeof options.fd === "object" ? (options.fd?.fd ?? null) : (options.fd ?? STANDARD_STREAMS.get(path) ?? null);
    this.position = options.start ?? null;
  }

  open(flags: string, done: Callback): void {
    if (this.fd !== null) {
      done();
      return;
    }
    runAsync(open(this.path, this.options.flags ?? flags, this.options.mode), (error, fd) => {
      this.fd = fd ?? null;
      done(error);
      if (error) return;
      this.stream.emit("open", fd);
      this.stream.emit("ready");
    });
  }

  transfer(operation: typeof read, bytes: Uint8Array, done: Done<number>): void {
    this.isBusy = true;
    runAsync(operation(this.fd!, bytes, 0, bytes.length, this.position), (error, count = 0) => {
      this.isBusy = false;
      if (this.position !== null) this.position += count;
      this.whenIdle?.();
      done(error, count);
    });
  }

  close(error: Error | null, done: Callback): void {
    const { fd } = this;
    if (this.isBusy) this.whenIdle = () => this.close(error, done);
    else if (fd === null) done(error);
    else runAsync(close(fd), (failure) => done(error ?? failure));
    if (!this.isBusy) this.fd = null;
  }
}

export class ReadStream extends Readable {
  readonly path: unknown;
  bytesRead = 0;
  readonly #file: OpenFile;
  readonly #length: number;

  constructor(path: unknown, given?: OptionsGiven) {
    const options = toOptions(given) as StreamOptions;
    super({ highWaterMark: 64 * 1024, autoDestroy: options.autoClose ?? true, ...options });
    this.path = path;
    this.#file = new OpenFile(this, path, options);
    this.#length = (options.end ?? Infinity) - (options.start ?? 0) + 1;
  }

  get fd(): number | null {
    return this.#file.fd;
  }

  close(done?: Callback): void {
    if (done) this.once("close", done);
    this.destroy();
  }

  override _construct(done: Callback): void {
    this.#file.open("r", done);
  }

  override _read(size: number): void {
    const bytes = new Uint8Array(Math.min(size, this.#length - this.bytesRead));
    this.#file.transfer(read, bytes, (error, count) => {
      this.bytesRead += count;
      if (error) this.destroy(error);
      else this.push(count === 0 ? null : buffers().asBuffer(count < bytes.length ? bytes.slice(0, count) : bytes));
    });
  }

  override _destroy(error: Error | null, done: Callback): void {
    this.#file.close(error, done);
  }
}

export class WriteStream extends Writable {
  readonly path: unknown;
  bytesWritten = 0;
  readonly #file: OpenFile;

  constructor(path: unknown, given?: OptionsGiven) {
    const options = toOptions(given) as StreamOptions;
    super({ defaultEncoding: options.encoding, autoDestroy: options.autoClose ?? true, ...options });
    this.path = path;
    this.#file = new OpenFile(this, path, options);
  }

  get fd(): number | null {
    return this.#file.fd;
  }

  close(done?: Callback): void {
    if (done) this.once("close", done);
    this.end();
  }

  override _construct(done: Callback): void {
    this.#file.open("w", done);
  }

  override _writev(chunks: { chunk: Uint8Array }[], done: Callback): void {
    const bytes = chunks.length === 1 ? chunks[0].chunk : buffers().Buffer.concat(chunks.map(({ chunk }) => chunk));
    this.#file.transfer(write as typeof read, bytes, (error, count) => {
      this.bytesWritten += count;
      done(error);
    });
  }

  override _destroy(error: Error | null, done: Callback): void {
    this.#file.close(error, done);
  }
}
