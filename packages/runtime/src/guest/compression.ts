import { Transform, type TransformCallback, type TransformOptions } from "node:stream";
import { Deflate, Inflate } from "pako";
import { codedError } from "./errors.ts";
import { asBuffer, Buffer, requireBytes } from "./node/buffer.ts";

export interface Format {
  readonly compresses: boolean;
  /** As zlib takes it: negative for no wrapper, 16 more for gzip's, and 32 more to detect which. */
  readonly windowBits: number;
}

export interface Options extends TransformOptions {
  level?: number;
  dictionary?: unknown;
  maxOutputLength?: number;
}

const [NO_FLUSH, SYNC_FLUSH, FINISH] = [0, 2, 4] as const;
const FAILURES: Record<number, string> = { 2: "Z_NEED_DICT", "-3": "Z_DATA_ERROR", "-5": "Z_BUF_ERROR" };

/** Gives the function that takes each piece of the input. */
function startCoder({ compresses, windowBits }: Format, options: Options, onData: (bytes: Buffer) => void) {
  const preset = options.dictionary === undefined ? {} : { dictionary: requireBytes("dictionary", options.dictionary) };
  const coder = compresses
    ? new Deflate({ ...preset, windowBits, level: (options.level ?? -1) as -1 })
    : new Inflate({ ...preset, raw: windowBits < 0, windowBits });
  const state = coder as unknown as { ended: boolean; err: number; msg: string };
  coder.onData = (bytes) => onData(asBuffer(bytes as Uint8Array));
  return (bytes: Uint8Array, flush: 0 | 2 | 4): void => {
    coder.push(bytes, flush);
    const errno = state.err || (flush === FINISH && !state.ended ? -5 : 0);
    const message = errno === -5 ? "unexpected end of file" : state.msg;
    if (errno !== 0) throw Object.assign(new Error(message), { errno, code: FAILURES[errno] ?? "Z_STREAM_ERROR" });
  };
}

export function convertWhole(
  format: Format,
  data: string | ArrayBuffer | ArrayBufferView,
  options: Options = {},
): Buffer {
  const { maxOutputLength = Infinity } = options;
  const parts: Buffer[] = [];
  let length = 0;
  const push = startCoder(format, options, (bytes) => {
    length += bytes.length;
    if (length > maxOutputLength)
      throw codedError(
        RangeError,
        "ERR_BUFFER_TOO_LARGE",
        `Cannot create a Buffer larger than ${maxOutputLength} bytes`,
      );
    parts.push(bytes);
  });
  push(ArrayBuffer.isView(data) ? asBuffer(data) : Buffer.from(data as string), FINISH);
  return Buffer.concat(parts);
}

export class ZlibStream extends Transform {
  bytesWritten = 0;
  readonly #push: ReturnType<typeof startCoder>;

  constructor(format: Format, options: Options = {}) {
    super({ highWaterMark: options.highWaterMark });
    this.#push = startCoder(format, options, (bytes) => this.push(bytes));
  }

  flush(...values: unknown[]): void {
    this.write(Buffer.alloc(0), values.find((value) => typeof value === "function") as () => void);
  }

  close(callback?: () => void): void {
    if (callback) this.once("close", callback);
    this.destroy();
  }

  /** An empty chunk is a request to flush. */
  override _transform(chunk: Buffer, _: string, done: TransformCallback): void {
    this.bytesWritten += chunk.length;
    this.#take(chunk, chunk.length === 0 ? SYNC_FLUSH : NO_FLUSH, done);
  }

  override _flush(done: TransformCallback): void {
    this.#take(new Uint8Array(0), FINISH, done);
  }

  #take(bytes: Uint8Array, flush: 0 | 2 | 4, done: TransformCallback): void {
    let failure: Error | undefined;
    try {
      this.#push(bytes, flush);
    } catch (error) {
      failure = error as Error;
    }
    done(failure);
  }
}
