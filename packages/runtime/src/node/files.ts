import { dirname, isAbsolute, sep } from "node:path";
import type { FileStatus } from "@flatplane/event-loop";
import { directoryEntry } from "@flatplane/event-loop/node";
import { type Answer, answer, attempt, codedError, type Host, keepBytes, requireBytes } from "../binding.ts";
import type { Output } from "../bindings/core.ts";
import type { FileCall, FileCallName, FilesBinding } from "../bindings/files.ts";
import { refusal } from "../permissions.ts";
import { STATUS_FIELDS } from "../protocol.ts";
import { fs } from "./load.ts";
import type { Access, PathGrants } from "./paths.ts";
import { blocking } from "./stdio.ts";

/** What a call needs for one of its paths: any one of these grants, on a link itself or on what it leads to. */
type Need = readonly [accesses: readonly Access[], followsLast: boolean];

const READ: Need = [["read"], true];
const WRITE: Need = [["write"], true];
const WRITE_ENTRY: Need = [["write"], false];
/** Making and removing a tree look at what is there. */
const SEE: Need = [["read", "write"], true];
const SEE_ENTRY: Need = [["read", "write"], false];

/** The calls that take paths, with the need of each path in turn. Those with none here are checked by their own code. */
const PATH_CALLS: Partial<Record<FileCallName, readonly Need[]>> = {
  open: [],
  symlink: [],
  stat: [SEE],
  lstat: [SEE_ENTRY],
  access: [SEE],
  scandir: [SEE],
  realpath: [SEE],
  readlink: [SEE_ENTRY],
  chmod: [WRITE],
  utimes: [WRITE],
  mkdir: [WRITE_ENTRY],
  mkdtemp: [],
  rmdir: [WRITE_ENTRY],
  unlink: [WRITE_ENTRY],
  rename: [WRITE_ENTRY, WRITE_ENTRY],
  link: [WRITE, WRITE_ENTRY],
  copyFile: [READ, WRITE],
};
/** The system allows these on a file that was opened only to read. */
const CHANGING_CALLS = ["fchmod", "futimes"];
const DESCRIPTOR_CALLS = new Set(["close", "read", "write", "fstat", "fsync", "ftruncate", ...CHANGING_CALLS]);

interface OpenFile {
  readonly path: string;
  /** How many calls are running on it. Its number must not be given to another file meanwhile. */
  calls: number;
  isClosed: boolean;
}

/** Where Node's synchronous function is not simply the call's name and `Sync`. */
const SYNC_CALLS: Partial<Record<FileCallName, (...values: never[]) => unknown>> = {
  read: (fd: number, into: Uint8Array, position: number | null) =>
    blocking(() => fs.readSync(fd, into, 0, into.length, position)),
  write: (fd: number, bytes: Uint8Array, position: number | null) => fs.writeSync(fd, bytes, 0, bytes.length, position),
  scandir: (path: string) => fs.readdirSync(path, { withFileTypes: true }).map(directoryEntry),
  realpath: (path: string) => fs.realpathSync.native(path),
};

export function filesBinding(host: Host, grants: PathGrants, output: Output, readsInput: boolean): FilesBinding {
  /** The guest can use no other descriptor. */
  const opened = new Map<number, OpenFile>();
  let isDisposed = false;

  function closeIfIdle(fd: number, file: OpenFile): void {
    if (!file.isClosed || file.calls > 0) return;
    host.quota.releaseHandle();
    fs.closeSync(fd);
  }

  function close(fd: number): void {
    const file = opened.get(fd)!;
    opened.delete(fd);
    file.isClosed = true;
    closeIfIdle(fd, file);
  }

  host.onDispose(() => {
    isDisposed = true;
    for (const fd of [...opened.keys()]) close(fd);
  });

  /** Gives the real path. */
  function checkOpen(path: unknown, flags: unknown): string {
    const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;
    if (!Number.isInteger(flags)) throw codedError("EINVAL", "EINVAL: invalid argument, open");
    const isWriteOnly = ((flags as number) & (O_WRONLY | O_RDWR)) === O_WRONLY;
    if (!isWriteOnly && (flags as number) & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_APPEND))
      grants.require(["write"], path, true);
    return grants.require([isWriteOnly ? "write" : "read"], path, true);
  }

  /** For `open`, gives the real path. */
  function check([name, ...values]: FileCall): string | undefined {
    const needs = Object.hasOwn(PATH_CALLS, name) ? PATH_CALLS[name] : undefined;
    const file = opened.get(values[0] as number);
    const isStandard =
      name === "fstat" ? values[0] === 0 || values[0] === 1 || values[0] === 2 : name === "read" && values[0] === 0;
    const isOwn = file !== undefined || (isStandard && readsInput);
    if (!needs && typeof values[0] !== "number")
      throw codedError("ERR_INVALID_ARG_TYPE", 'The "fd" argument must be of type number', TypeError);
    if (!needs && !(DESCRIPTOR_CALLS.has(name) && isOwn))
      throw Object.assign(codedError("EBADF", `EBADF: bad file descriptor, ${name}`), { errno: -9, syscall: name });
    // An object here would be options, such as `recursive`, that reach beyond the path which was checked.
    if (
      values.some((value) => typeof value === "object" && value !== null && !(value instanceof Uint8Array && !needs))
    ) {
      throw codedError("ERR_INVALID_ARG_TYPE", `An argument of ${name} has the wrong type`, TypeError);
    }
    const [from, to] = (needs ?? []).map(([accesses, followsLast], at) =>
      grants.require(accesses, values[at], followsLast),
    );
    if (name === "open") return checkOpen(values[0], values[1]);
    if (CHANGING_CALLS.includes(name)) grants.require(["write"], file!.path, true);
    else if (name === "mkdtemp") grants.require(["write"], `${values[0]}XXXXXX`, false);
    else if (name === "symlink") {
      const [target, folder] = [`${values[0]}`, dirname(grants.require(["write"], values[1], false))];
      grants.require(["read", "write"], isAbsolute(target) ? target : folder + sep + target, true);
    } else if (to !== undefined && !grants.covers("read", from) && grants.reachesInto("read", to))
      throw refusal("read", "read", from);
    return undefined;
  }

  /** Standard output is the embedder's to direct, and no standard stream is the guest's to close. */
  function runOnStandardStream([name, fd, bytes]: FileCall): [unknown] | undefined {
    if (opened.has(fd as number) || !DESCRIPTOR_CALLS.has(name) || (fd !== 0 && fd !== 1 && fd !== 2)) return undefined;
    if (name === "close" || name === "fsync") return [undefined];
    if (name !== "write" || fd === 0) return undefined;
    output.write(fd, requireBytes(bytes));
    return [(bytes as Uint8Array).length];
  }

  /** Gives the function that takes the call's outcome, and gives the guest's result. */
  function begin(call: FileCall): (failed: boolean, result?: unknown) => unknown {
    const path = check(call);
    const [name, fd] = call as [FileCallName, number];
    const file = DESCRIPTOR_CALLS.has(name) ? opened.get(fd) : undefined;
    if (path !== undefined) host.quota.takeHandle();
    if (file) file.calls++;
    return (failed, result) => {
      if (file) {
        file.calls--;
        closeIfIdle(fd, file);
      } else if (path !== undefined && failed) host.quota.releaseHandle();
      else if (path !== undefined) {
        opened.set(result as number, { path, calls: 0, isClosed: false });
        if (isDisposed) close(result as number);
      }
      return !failed && name.endsWith("stat") ? STATUS_FIELDS.map((field) => (result as FileStatus)[field]) : result;
    };
  }

  function run(call: FileCall): unknown {
    const [name, ...values] = call;
    const standard = runOnStandardStream(call);
    if (standard) return standard[0];
    if (name === "close" && opened.has(values[0] as number)) return close(values[0] as number);
    const end = begin(call);
    let result: unknown;
    try {
      result = Reflect.apply(SYNC_CALLS[name] ?? Reflect.get(fs, `${name}Sync`), fs, values);
    } catch (error) {
      end(true);
      throw error;
    }
    return end(false, result);
  }

  function start(call: FileCall, done: Answer): void {
    const [name, first, second] = call;
    // With part of the disk granted, a path is checked and used in one step, so that the guest cannot move a link between.
    const isImmediate = DESCRIPTOR_CALLS.has(name)
      ? name === "close" || (name !== "read" && !opened.has(first as number))
      : grants.isScoped;
    if (isImmediate) {
      const result = run(call);
      host.loop.request(`fs.${name}`, async () => result, done);
      return;
    }
    const values = call.slice(1);
    if (name === "read") values[1] = new Uint8Array(requireBytes(second).length);
    else if (name === "write") values[1] = keepBytes(second as Uint8Array);
    const end = begin(call);
    host.loop.fs(name, values as never, (error, given) => {
      const result = end(error !== null, given);
      done(error, name === "read" && !error ? (values[1] as Uint8Array).slice(0, result as number) : result);
    });
  }

  return {
    constants: () => ({ ...fs.constants }),
    run: (...call) => attempt(() => run(call)),
    start: (id, ...call) =>
      answer(host, id, (done) => start(call, done), call[2] instanceof Uint8Array ? call[2].length : 0),
  };
}
