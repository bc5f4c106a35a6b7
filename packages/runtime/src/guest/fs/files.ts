/** The functions of `node:fs` that work on the contents of a file. */

import { abortError, outOfRange } from "../errors.ts";
import { masked } from "../process/umask.ts";
import { decode } from "../utf8.ts";
import {
  buffers,
  Chunks,
  isUtf8,
  type Options,
  type OptionsGiven,
  requireBooleans,
  STANDARD_STREAMS,
  type Time,
  toBytes,
  toFlags,
  toMode,
  toOptions,
  toPath,
  toSeconds,
} from "./arguments.ts";
import { Stats } from "./stats.ts";
import { call, type Steps, settled } from "./steps.ts";

type Position = number | bigint | null | undefined;
type Range = { offset?: number; length?: number; position?: Position };

/** The most that one call moves, which bounds the host's copy of it. */
const CHUNK_BYTES = 1024 * 1024;
const FIRST_READ_BYTES = 64 * 1024;

const toPosition = (given: Position): number | null =>
  given === undefined || given === null || given < 0 ? null : Number(given);

function part(view: ArrayBufferView, offset?: number | Range | null, length?: number, position?: Position) {
  const range = typeof offset === "object" && offset !== null ? offset : { offset: offset ?? 0, length, position };
  const start = range.offset ?? 0;
  const end = range.length === undefined || range.length === null ? view.byteLength : start + range.length;
  if (!Number.isInteger(start)) throw outOfRange("offset", "an integer", start);
  if (start < 0 || end < start || end > view.byteLength) {
    throw outOfRange("length", `<= ${view.byteLength - start}`, end - start);
  }
  return { bytes: toBytes(view).subarray(start, end), at: toPosition(range.position) };
}

/** Reads or writes until all is done, or the file has no more to give for now. */
function* transfer(name: "read" | "write", fd: number, bytes: Uint8Array, position: number | null): Steps<number> {
  let done = 0;
  for (;;) {
    const chunk = bytes.subarray(done, done + CHUNK_BYTES);
    const count = yield* call(name, fd, chunk, position === null ? null : position + done);
    done += count;
    if (done === bytes.length || (name === "read" && count < chunk.length)) return done;
  }
}

function* withFile<Result>(
  file: unknown,
  flag: string | number,
  mode: number,
  use: (fd: number) => Steps<Result>,
): Steps<Result> {
  const given = typeof file === "number" ? file : ((file as { fd?: number } | null)?.fd ?? STANDARD_STREAMS.get(file));
  if (given !== undefined) return yield* use(given);
  const fd = yield* open(file, flag, mode);
  try {
    return yield* use(fd);
  } finally {
    yield* close(fd);
  }
}

function* readToEnd(fd: number, signal: AbortSignal | undefined): Steps<Uint8Array> {
  const stats = yield* fstat(fd);
  const knownSize = stats.isFile() ? stats.size : 0;
  let bytes = new Uint8Array(knownSize || FIRST_READ_BYTES);
  for (let length = 0; ; ) {
    if (signal?.aborted) throw abortError(signal);
    const count = yield* transfer("read", fd, bytes.subarray(length), null);
    length += count;
    if (count === 0 || length === knownSize) return length === bytes.length ? bytes : bytes.slice(0, length);
    if (length === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(2 * length));
  }
}

export function open(path: unknown, flags?: string | number | null, mode?: number | string): Steps<number> {
  return call("open", toPath(path), toFlags(flags ?? "r"), masked(toMode(mode, 0o666)));
}

export const close = (fd: number) => call("close", fd);
export const fsync = (fd: number) => call("fsync", fd);
export const fdatasync = fsync;
export const ftruncate = (fd: number, length = 0) => call("ftruncate", fd, length);

export const fchmod = (fd: number, mode: number | string) => call("fchmod", fd, toMode(mode));
export const futimes = (fd: number, accessed: Time, modified: Time) =>
  call("futimes", fd, toSeconds(accessed), toSeconds(modified));

export function* fstat(fd: number, options?: { bigint?: boolean }): Steps<Stats> {
  return new Stats(yield* call("fstat", fd), options?.bigint);
}

function* transferEach(name: "read" | "write", fd: number, views: ArrayBufferView[], given: Position): Steps<number> {
  const position = toPosition(given);
  let total = 0;
  for (const view of views)
    total += yield* transfer(name, fd, toBytes(view), position === null ? null : position + total);
  return total;
}

export const readv = (fd: number, views: ArrayBufferView[], at?: Position) => transferEach("read", fd, views, at);
export const writev = (fd: number, views: ArrayBufferView[], at?: Position) => transferEach("write", fd, views, at);

export function read(fd: number, into: ArrayBufferView, offset?: number | Range, length?: number, position?: Position) {
  const { bytes, at } = part(into, offset, length, position);
  return transfer("read", fd, bytes, at);
}

/** A string is followed by its position and encoding; a view by an offset, a length and a position. */
export function write(fd: number, data: string | ArrayBufferView, ...rest: never[]): Steps<number> {
  const { bytes, at } = ArrayBuffer.isView(data)
    ? part(data, ...rest)
    : { bytes: toBytes(data, rest[1]), at: toPosition(rest[0]) };
  return transfer("write", fd, bytes, at);
}

export function* readFile(file: unknown, given?: OptionsGiven): Steps<string | Buffer> {
  const { encoding, flag, signal } = toOptions(given);
  const bytes = yield* withFile(file, flag ?? "r", 0o666, (fd) => readToEnd(fd, signal));
  if (isUtf8(encoding)) return decode(bytes);
  const buffer = buffers().asBuffer(bytes);
  return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
}

function* writeChunks(fd: number, { source }: Chunks, { encoding, signal }: Options): Steps<void> {
  for (let step = yield* settled(source.next()); !step.done; step = yield* settled(source.next())) {
    if (signal?.aborted) throw abortError(signal);
    yield* transfer("write", fd, toBytes(step.value, encoding), null);
  }
}

export function* writeFile(file: unknown, data: unknown, given?: OptionsGiven): Steps<void> {
  const options = toOptions(given);
  requireBooleans(options, "flush");
  const { encoding, flag, mode, flush, signal } = options;
  const whole = data instanceof Chunks ? undefined : toBytes(data, encoding);
  if (signal?.aborted) throw abortError(signal);
  yield* withFile(file, flag || "w", toMode(mode, 0o666), function* (fd): Steps<void> {
    if (whole) yield* transfer("write", fd, whole, null);
    else yield* writeChunks(fd, data as Chunks, options);
    if (flush) yield* fsync(fd);
  });
}

export function appendFile(file: unknown, data: unknown, given?: OptionsGiven): Steps<void> {
  const options = toOptions(given);
  return writeFile(file, data, { ...options, flag: options.flag || "a" });
}

export function truncate(file: unknown, length = 0): Steps<void> {
  return withFile(file, "r+", 0o666, (fd) => ftruncate(fd, length));
}
