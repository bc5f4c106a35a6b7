import EventEmitter from "node:events";
import { codedError, invalidType } from "../errors.ts";
import { defineLazy } from "../globals.ts";
import { bind, load } from "../host.ts";
import { type Callback, nextTick } from "../tasks.ts";

const core = bind("core");

/** Its writes are synchronous and never queue, so it needs none of `stream`, which is slow to load. */
export class WriteStream extends EventEmitter {
  readonly fd: number;
  readonly writable = true;
  readonly writableLength = 0;
  readonly writableHighWaterMark = 16_384;
  readonly writableObjectMode = false;
  readonly writableNeedDrain = false;
  readonly _isStdio = true;
  declare readonly isTTY: true | undefined;
  declare readonly columns: number | undefined;
  declare readonly rows: number | undefined;

  constructor(fd: number) {
    super();
    this.fd = fd;
    const size = core.terminalSize(fd);
    if (size) Object.assign(this, { isTTY: true }, size);
    // Packages read this of any Writable, and `instanceof Writable` goes by it.
    const streams = () => load<{ default: typeof import("node:stream") }>("node/stream").default;
    defineLazy(this, "_writableState", () => Reflect.get(new (streams().Writable)(), "_writableState"));
  }

  write(chunk: string | Uint8Array, encoding?: BufferEncoding | Callback, callback?: Callback): boolean {
    if (typeof chunk !== "string" && !(chunk instanceof Uint8Array)) {
      throw invalidType("chunk", "string or an instance of Buffer or Uint8Array", chunk);
    }
    const isEncoded = typeof chunk === "string" && typeof encoding === "string" && encoding !== "utf8";
    core.write(
      this.fd,
      isEncoded ? load<typeof import("node:buffer")>("node/buffer").Buffer.from(chunk, encoding) : chunk,
    );
    const done = typeof encoding === "function" ? encoding : callback;
    if (done) nextTick(done, null);
    return true;
  }

  end(...values: unknown[]): this {
    const done = typeof values.at(-1) === "function" ? (values.pop() as Callback) : undefined;
    if (values[0] !== undefined && values[0] !== null) this.write(values[0] as string, values[1] as BufferEncoding);
    nextTick(() => {
      done?.();
      this.emit("finish");
      this.emit("close");
    });
    return this;
  }

  /** Packages know a stream by this method. */
  pipe(): void {
    this.emit("error", codedError(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  }

  cork(): void {}
  uncork(): void {}

  destroy(): this {
    return this;
  }

  getWindowSize(): (number | undefined)[] {
    return [this.columns, this.rows];
  }

  getColorDepth(): number {
    return core.colorDepth(this.fd);
  }

  hasColors(count: unknown = 16): boolean {
    return (typeof count === "number" ? count : 16) <= 2 ** this.getColorDepth();
  }

  cursorTo(column: number, row?: number): boolean {
    return this.write(typeof row === "number" ? `\x1b[${row + 1};${column + 1}H` : `\x1b[${column + 1}G`);
  }

  moveCursor(right: number, down: number): boolean {
    const step = (count: number, forward: string, back: string) =>
      count ? `\x1b[${Math.abs(count)}${count > 0 ? forward : back}` : "";
    return this.write(step(right, "C", "D") + step(down, "B", "A"));
  }

  clearLine(direction = 0): boolean {
    return this.write(`\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`);
  }

  clearScreenDown(): boolean {
    return this.write("\x1b[0J");
  }
}

export const outputs: Record<number, WriteStream> = { 1: new WriteStream(1), 2: new WriteStream(2) };
