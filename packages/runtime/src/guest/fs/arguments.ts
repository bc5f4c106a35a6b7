import { codedError, invalidType, invalidValue } from "../errors.ts";
import { load } from "../host.ts";
import { decode, encode } from "../utf8.ts";
import { constants } from "./steps.ts";

export interface Options {
  encoding?: BufferEncoding | "buffer" | null;
  flag?: string | number;
  mode?: number | string;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
  bigint?: boolean;
  flush?: boolean;
  signal?: AbortSignal;
}

export type OptionsGiven = Options | BufferEncoding | null | undefined;

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_SYNC } = constants;
const OPENINGS: Record<string, number> = { r: O_RDONLY, w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND };

/** These need no permission. */
export const STANDARD_STREAMS = new Map<unknown, number>([
  ["/dev/stdin", 0],
  ["/dev/stdout", 1],
  ["/dev/stderr", 2],
]);

/** Text files need no Buffer, which is slow to load. */
export const buffers = () => load<typeof import("../node/buffer.ts")>("node/buffer");
export const isUtf8 = (encoding: unknown): boolean => encoding === "utf8" || encoding === "utf-8";

/** Paths reach the host as text, in which two names that are not UTF-8 could become one. */
function decodePath(bytes: Uint8Array): string {
  const path = decode(bytes);
  if (!path.includes("\ufffd") || encode(path).every((byte, at) => byte === bytes[at])) return path;
  throw codedError(Error, "EILSEQ", `Flatplane takes only paths that are valid UTF-8, which '${path}' is not`);
}

export function toPath(given: unknown, name = "path"): string {
  if (typeof given === "string") {
    if (!given.includes("\0")) return given;
    throw codedError(
      TypeError,
      "ERR_INVALID_ARG_VALUE",
      `The argument '${name}' must be a string, Uint8Array, or URL without null bytes`,
    );
  }
  if (given instanceof Uint8Array) return toPath(decodePath(given), name);
  if (!(given instanceof URL)) throw invalidType(name, "string or an instance of Buffer or URL", given);
  return load<{ default: typeof import("node:url") }>("node/url").default.fileURLToPath(given);
}

export function toOptions(given: OptionsGiven): Options {
  const options = typeof given === "string" ? { encoding: given } : (given ?? {});
  const { encoding } = options;
  if (!encoding || isUtf8(encoding) || encoding === "buffer" || buffers().Buffer.isEncoding(encoding)) return options;
  throw invalidValue("encoding", encoding);
}

export function toFlags(given: string | number): number {
  if (typeof given === "number") return given;
  if (!/^([rwa]|s[ra]|[ra]s|x[wa]|[wa]x)\+?$/.test(given)) throw invalidValue("flags", given);
  const letter = given.replace(/[sx+]/g, "");
  const access = given.endsWith("+") ? O_RDWR : letter === "r" ? O_RDONLY : O_WRONLY;
  return OPENINGS[letter] | access | (given.includes("x") ? O_EXCL : 0) | (given.includes("s") ? O_SYNC : 0);
}

export function toMode(given: number | string | undefined | null, otherwise?: number): number {
  if (typeof given === "string" && !/^[0-7]+$/.test(given)) throw invalidValue("mode", given);
  const mode = typeof given === "string" ? Number.parseInt(given, 8) : (given ?? otherwise);
  if (typeof mode !== "number") throw invalidType("mode", "number", given);
  return mode;
}

/** So that text such as "false" does not turn on an option that deletes or overwrites. */
export function requireBooleans<Given extends object>(options: Given, ...names: (keyof Given & string)[]): void {
  for (const name of names) {
    const value = options[name] ?? false;
    if (typeof value !== "boolean") throw invalidType(`options.${name}`, "boolean", value);
  }
}

/** A name that the system gave, in the encoding that the caller asked for. */
export function encodeName(name: string, encoding: Options["encoding"]): string {
  if (!encoding || isUtf8(encoding)) return name;
  const bytes = buffers().Buffer.from(name);
  return encoding === "buffer" ? (bytes as never) : bytes.toString(encoding);
}

export type Time = number | string | Date;

export function toSeconds(time: Time): number {
  return time instanceof Date ? time.getTime() / 1000 : Number(time);
}

export function toBytes(data: unknown, encoding?: Options["encoding"]): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data !== "string")
    throw invalidType("data", "string or an instance of Buffer, TypedArray, or DataView", data);
  return !encoding || isUtf8(encoding) ? encode(data) : buffers().Buffer.from(data, encoding as BufferEncoding);
}

/** The promise API also writes what an iterable or a stream gives. */
export class Chunks {
  constructor(readonly source: AsyncIterator<unknown>) {}

  static from(data: unknown): unknown {
    const isIterable =
      Object(data) === data && (Symbol.asyncIterator in Object(data) || Symbol.iterator in Object(data));
    if (!isIterable || ArrayBuffer.isView(data)) return data;
    async function* chunks() {
      yield* data as AsyncIterable<unknown>;
    }
    return new Chunks(chunks());
  }
}

/** The arguments of `read` after the file. The buffer may be among the options, or left out. */
export function readArguments(given: unknown[]): [ArrayBufferView, ...never[]] {
  if (ArrayBuffer.isView(given[0])) return given as never;
  const options = given[0] as { buffer?: ArrayBufferView } | undefined;
  return [options?.buffer ?? buffers().Buffer.alloc(16_384), options as never];
}
