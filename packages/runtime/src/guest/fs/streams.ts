import { Readable, Writable } from "node:stream";
import { outOfRange } from "../errors.ts";
import type { Done } from "../requests.ts";
import { buffers, type OptionsGiven, STANDARD_STREAMS, toOptions, toPath } from "./arguments.ts";
import type { FileHandle } from "./file-handle.ts";
import { close, fsync, open, read, write } from "./files.ts";
import { runAsync, type Steps, settled } from "./steps.ts";

interface StreamOptions {
  encoding?: BufferEncoding;
  flags?: string;
  mode?: number;
  fd?: number | FileHandle | null;
  start?: number;
  end?: number;
  autoClose?: boolean;
  flush?: boolean;
  highWaterMark?: number;
}

type Callback = (error?: Error | null) => void;

/** What the two kinds of stream share: opening, a position, and closing once no call is running. */
class OpenFile {
  fd: number | null;
  position: number | null;
  /** It owns the number, which may be given to another file once either has closed it. */
  private readonly handle: FileHandle | null | undefined;
  private whenIdle: (() => void) | undefined;
  private isBusy = false;

  constructor(
    private readonly stream: Readable | Writable,
    private readonly path: unknown,
    private readonly options: StreamOptions,
  ) {
    const { fd } = options;
    if (typeof fd === "number") this.fd = fd;
    else {
      this.handle = fd;
      this.fd = fd?.fd ?? STANDARD_STREAMS.get(path) ?? null;
    }
    if (this.fd === null) toPath(path);
    const { start = 0, end = Infinity } = options;
    if (!(start >= 0 && start <= end)) throw outOfRange("start", `>= 0 && <= ${end}`, start);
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
    runAsync(operation(this.handle?.fd ?? this.fd!, bytes, 0, bytes.length, this.position), (error, count = 0) => {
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
    else runAsync(this.release(this.handle?.fd ?? fd), (failure) => done(error ?? failure));
    if (!this.isBusy) this.fd = null;
  }

  private *release(fd: number): Steps<void> {
    try {
      if (this.options.flush) yield* fsync(fd);
    } finally {
      yield* this.handle ? settled(this.handle.close()) : close(fd);
    }
  }
}

type FileStream = { path: unknown; _file: OpenFile; fd: number | null };
type Reading = Readable & FileStream & { bytesRead: number; _length: number };
type Writing = Writable & FileStream & { bytesWritten: number };

// These are functions, not classes, since packages such as graceful-fs apply them to objects of their own.

export function ReadStream(this: Reading, path: unknown, given?: OptionsGiven): unknown {
  if (!(this instanceof Readable)) return Reflect.construct(ReadStream, [path, given]);
  const options = toOptions(given) as StreamOptions;
  this.path = path;
  this.bytesRead = 0;
  this._file = new OpenFile(this, path, options);
  this._length = (options.end ?? Infinity) - (options.start ?? 0) + 1;
  const highWaterMark = options.highWaterMark ?? 64 * 1024;
  return Reflect.apply(Readable, this, [{ autoDestroy: options.autoClose ?? true, ...options, highWaterMark }]);
}

export function WriteStream(this: Writing, path: unknown, given?: OptionsGiven): unknown {
  if (!(this instanceof Writable)) return Reflect.construct(WriteStream, [path, given]);
  const options = toOptions(given) as StreamOptions;
  this.path = path;
  this.bytesWritten = 0;
  this._file = new OpenFile(this, path, options);
  const settings = { defaultEncoding: options.encoding, autoDestroy: options.autoClose ?? true, ...options };
  return Reflect.apply(Writable, this, [settings]);
}

function derive<Stream>(
  child: { prototype: object },
  parent: { prototype: object },
  own: object & ThisType<Stream>,
): void {
  const shared: object & ThisType<FileStream> = {
    get fd() {
      return this._file.fd;
    },
    get pending() {
      return this._file.fd === null;
    },
    _destroy(error: Error | null, done: Callback) {
      this._file.close(error, done);
    },
  };
  Object.setPrototypeOf(child, parent);
  Object.setPrototypeOf(child.prototype, parent.prototype);
  Object.defineProperties(Object.assign(child.prototype, own), Object.getOwnPropertyDescriptors(shared));
}

derive<Reading>(ReadStream, Readable, {
  close(done?: Callback): void {
    if (done) this.once("close", done);
    this.destroy();
  },
  _construct(done: Callback): void {
    this._file.open("r", done);
  },
  _read(size: number): void {
    const bytes = new Uint8Array(Math.max(Math.min(size, this._length - this.bytesRead), 0));
    this._file.transfer(read, bytes, (error, count) => {
      this.bytesRead += count;
      if (error) this.destroy(error);
      else this.push(count === 0 ? null : buffers().asBuffer(count < bytes.length ? bytes.slice(0, count) : bytes));
    });
  },
});

derive<Writing>(WriteStream, Writable, {
  close(done?: Callback): void {
    if (done) this.once("close", done);
    this.end();
  },
  _construct(done: Callback): void {
    this._file.open("w", done);
  },
  _writev(chunks: { chunk: Uint8Array }[], done: Callback): void {
    const bytes = chunks.length === 1 ? chunks[0].chunk : buffers().Buffer.concat(chunks.map(({ chunk }) => chunk));
    this._file.transfer(write as typeof read, bytes, (error, count) => {
      this.bytesWritten += count;
      done(error);
    });
  },
});
