import { Transform, type TransformCallback, type TransformOptions } from "node:stream";
import { Deflate, type DeflateOptions, Inflate } from "pako";
import { codedError } from "./errors.ts";
import { asBuffer, Buffer, requireBytes } from "./node/buffer.ts";

export interface Format {
  readonly compresses: boolean;
  /** "either" reads zlib's or gzip's. */
  readonly wrapper: "none" | "zlib" | "gzip" | "either";
}

export interface Options extends Omit<TransformOptions, "flush"> {
  level?: number;
  memLevel?: number;
  strategy?: number;
  windowBits?: number;
  dictionary?: unknown;
  info?: boolean;
  flush?: number;
  finishFlush?: number;
  maxOutputLength?: number;
}

const [NO_FLUSH, SYNC_FLUSH, FULL_FLUSH, FINISH] = [0, 2, 3, 4];
/** Input can grow a thousandfold, so a stream takes this much of it at a time. */
const SLICE_BYTES = 4096;
const BUFFER_ERROR = -5;
const FAILURES: Record<number, string> = { 2: "Z_NEED_DICT", "-3": "Z_DATA_ERROR", [BUFFER_ERROR]: "Z_BUF_ERROR" };

type PakoState = (Deflate | Inflate) & { ended: boolean; msg: string };

function createState({ compresses, wrapper }: Format, options: Options): PakoState {
  const { level = -1, memLevel = 8, strategy = 0, dictionary } = options;
  const bits = Math.max(options.windowBits || 15, compresses ? 9 : 8);
  // As zlib takes it.
  const windowBits = { none: -bits, zlib: bits, gzip: bits + 16, either: bits + 32 }[wrapper];
  const shared = {
    windowBits,
    ...(dictionary !== undefined && { dictionary: requireBytes("dictionary", dictionary) }),
  };
  return (
    compresses
      ? new Deflate({ ...shared, level, memLevel, strategy } as DeflateOptions)
      : new Inflate({ ...shared, raw: wrapper === "none" })
  ) as PakoState;
}

class Coder {
  #state: PakoState;
  #firstByte: number | undefined;

  constructor(
    private readonly format: Format,
    private readonly options: Options,
  ) {
    this.#state = createState(format, options);
  }

  take(bytes: Uint8Array, flush: number, onData: (bytes: Buffer) => void): void {
    const { compresses, wrapper } = this.format;
    this.#firstByte ??= bytes[0];
    // A gzip file may have several members, and zeros after the last.
    const isGzip = !compresses && wrapper !== "none" && this.#firstByte === 0x1f;
    if (isGzip && this.#state.ended && this.#state.err === 0 && bytes[0]) this.reset();
    const state = this.#state;
    state.onData = (data) => onData(asBuffer(ownBytes(data as Uint8Array)));
    // Without a flush, pako would hold back what it has decompressed until it had a whole block of it.
    state.push(bytes, (compresses || flush === FINISH ? flush : SYNC_FLUSH) as 0);
    const errno = state.err || (flush === FINISH && !state.ended ? BUFFER_ERROR : 0);
    const message = errno === BUFFER_ERROR ? "unexpected end of file" : state.msg;
    if (errno !== 0) throw Object.assign(new Error(message), { errno, code: FAILURES[errno] ?? "Z_STREAM_ERROR" });
  }

  convert(bytes: Uint8Array, flush: number): Buffer {
    const { maxOutputLength = Infinity } = this.options;
    const parts: Buffer[] = [];
    let length = 0;
    this.take(bytes, flush, (part) => {
      length += part.length;
      if (length > maxOutputLength) {
        const message = `Cannot create a Buffer larger than ${maxOutputLength} bytes`;
        throw codedError(RangeError, "ERR_BUFFER_TOO_LARGE", message);
      }
      parts.push(part);
    });
    return Buffer.concat(parts);
  }

  reset(): void {
    this.#state = createState(this.format, this.options);
  }
}

/** A small piece must not keep the whole block that it was written in. */
const ownBytes = (bytes: Uint8Array): Uint8Array =>
  2 * bytes.length < bytes.buffer.byteLength ? bytes.slice() : bytes;

export function convertWhole(format: Format, data: unknown, given: Options | undefined): Buffer | object {
  const options = given ?? {};
  const bytes = typeof data === "string" ? Buffer.from(data) : requireBytes("buffer", data);
  const buffer = new Coder(format, options).convert(bytes, options.finishFlush ?? FINISH);
  return options.info ? { buffer, engine: { bytesWritten: bytes.length } } : buffer;
}

/** The empty chunks that stand for flushes in a stream's queue, with the kind of each. */
const flushes = new WeakMap<object, number>();

export class ZlibStream extends Transform {
  bytesWritten = 0;
  /** Packages that call `_processChunk` replace its `close`. */
  readonly _handle = { close(): void {} };
  readonly #coder: Coder;
  readonly #options: Options;
  #isWanted = true;
  /** Goes on with a chunk whose output so far has not been read. */
  #resume: (() => void) | undefined;

  constructor(format: Format, options: Options = {}) {
    super({ highWaterMark: options?.highWaterMark });
    this.#options = options ?? {};
    this.#coder = new Coder(format, this.#options);
  }

  flush(kind?: number | (() => void), callback?: () => void): void {
    const done = typeof kind === "function" ? kind : callback;
    const marker = Buffer.alloc(0);
    flushes.set(marker, typeof kind === "number" ? kind : FULL_FLUSH);
    if (!this.writableEnded) this.write(marker, done);
    else if (done && this.writableFinished) process.nextTick(done);
    else if (done) this.once("end", done);
  }

  reset(): void {
    this.#coder.reset();
  }

  close(callback?: () => void): void {
    if (callback) this.once("close", callback);
    this.destroy();
  }

  /** Node's way to use a stream synchronously. */
  _processChunk(chunk: Uint8Array, flush: number): Buffer {
    return this.#coder.convert(chunk, flush);
  }

  override _transform(chunk: Buffer, _: string, done: TransformCallback): void {
    this.bytesWritten += chunk.length;
    this.#take(chunk, flushes.get(chunk) ?? this.#options.flush ?? NO_FLUSH, done);
  }

  override _flush(done: TransformCallback): void {
    this.#take(new Uint8Array(0), this.#options.finishFlush ?? FINISH, done);
  }

  override _read(size: number): void {
    const resume = this.#resume;
    this.#resume = undefined;
    this.#isWanted = true;
    resume?.();
    if (!this.#resume) super._read(size);
  }

  #take(bytes: Uint8Array, flush: number, done: TransformCallback): void {
    let rest = bytes;
    do {
      const parts: Buffer[] = [];
      const slice = rest.subarray(0, SLICE_BYTES);
      rest = rest.subarray(SLICE_BYTES);
      let failure: Error | undefined;
      try {
        this.#coder.take(slice, rest.length > 0 ? NO_FLUSH : flush, (part) => parts.push(part));
      } catch (error) {
        failure = error as Error;
      }
      for (const part of parts) {
        this.#isWanted = false;
        if (this.push(part)) this.#isWanted = true;
      }
      if (failure || rest.length === 0) {
        done(failure);
        return;
      }
    } while (this.#isWanted);
    this.#resume = () => this.#take(rest, flush, done);
  }
}
