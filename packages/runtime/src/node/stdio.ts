/** The process's own standard streams. Writes are synchronous, so a slow reader slows the program and nothing queues. */

import type { Output } from "../bindings/core.ts";
import { fs, loadOnHost } from "./load.ts";

/** A program that goes on writing this often after its reader has left is taken to do nothing else. */
const MOST_DROPPED_WRITES = 100_000;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** Another process may have made the descriptor non-blocking. */
export function blocking<Result>(action: () => Result): Result {
  for (;;) {
    try {
      return action();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeAll(fd: number, data: string | Uint8Array): void {
  let written = blocking(() => fs.writeSync(fd, data as string));
  if (written === (typeof data === "string" ? Buffer.byteLength(data) : data.length)) return;
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  while (written < bytes.length) written += blocking(() => fs.writeSync(fd, bytes, written));
}

function terminal(fd: number): NodeJS.WriteStream | undefined {
  if (fd !== 0 && fd !== 1 && fd !== 2) return undefined;
  if (!fs.fstatSync(fd).isCharacterDevice() || !loadOnHost<typeof import("node:tty")>("node:tty").isatty(fd))
    return undefined;
  return fd === 2 ? process.stderr : process.stdout;
}

/** `EIO` is a terminal that has hung up. From a file it is a failing disk, which must be reported. */
function hasReaderLeft(fd: number, error: unknown): boolean {
  const code = codeOf(error);
  return code === "EIO" ? !fs.fstatSync(fd).isFile() : code === "EPIPE" || code === "ECONNRESET" || code === "EBADF";
}

/** Output to a closed pipe is dropped, so that the program can finish its other work. `onUnread` may end it. */
export function standardOutput(onUnread?: () => void): Output {
  const dropped = [0, 0, 0];
  return {
    write(fd, data) {
      try {
        if (dropped[fd] === 0) return writeAll(fd, data);
      } catch (error) {
        if (!hasReaderLeft(fd, error)) throw error;
      }
      if (++dropped[fd] === MOST_DROPPED_WRITES && fd === 1) onUnread?.();
    },
    terminalSize(fd) {
      const stream = terminal(fd);
      return stream && { columns: stream.columns ?? 80, rows: stream.rows ?? 24 };
    },
    colorDepth: (fd) => terminal(fd)?.getColorDepth() ?? 1,
  };
}
