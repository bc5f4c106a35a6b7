import type { FileKind } from "@flatplane/event-loop";
import { STATUS_FIELDS } from "../../protocol.ts";

const TYPE_BITS = 0o170000;
const TIMES = ["atime", "mtime", "ctime", "birthtime"] as const;
const TYPES = { file: 0o100000, directory: 0o040000, symlink: 0o120000, other: 0 };

abstract class Entry {
  protected abstract typeBits(): number;

  isFile(): boolean {
    return this.typeBits() === TYPES.file;
  }

  isDirectory(): boolean {
    return this.typeBits() === TYPES.directory;
  }

  isSymbolicLink(): boolean {
    return this.typeBits() === TYPES.symlink;
  }

  isFIFO(): boolean {
    return this.typeBits() === 0o010000;
  }

  isCharacterDevice(): boolean {
    return this.typeBits() === 0o020000;
  }

  isBlockDevice(): boolean {
    return this.typeBits() === 0o060000;
  }

  isSocket(): boolean {
    return this.typeBits() === 0o140000;
  }
}

export class Stats extends Entry {
  declare readonly mode: number;
  declare readonly size: number;
  declare readonly dev: number;
  declare readonly ino: number;
  declare readonly nlink: number;
  declare readonly atime: Date;
  declare readonly mtime: Date;

  constructor(status: number[], isBigInt = false) {
    super();
    const fields = this as unknown as Record<string, unknown>;
    for (let at = 0; at < status.length; at++)
      fields[STATUS_FIELDS[at]] = isBigInt ? BigInt(Math.floor(status[at])) : status[at];
    status.slice(-TIMES.length).forEach((ms, at) => {
      if (isBigInt) fields[`${TIMES[at]}Ns`] = BigInt(Math.round(ms * 1000)) * 1000n;
      fields[TIMES[at]] = new Date(Math.round(ms));
    });
  }

  protected typeBits(): number {
    return Number(this.mode) & TYPE_BITS;
  }
}

export class Dirent extends Entry {
  readonly name: string;
  readonly parentPath: string;
  readonly path: string;
  readonly #kind: FileKind;

  constructor(name: string, kind: FileKind, parentPath: string) {
    super();
    this.name = name;
    this.parentPath = this.path = parentPath;
    this.#kind = kind;
  }

  protected typeBits(): number {
    return TYPES[this.#kind];
  }
}
