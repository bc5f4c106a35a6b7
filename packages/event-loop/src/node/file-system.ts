import type { Dirent } from "node:fs";
import type { FileKind, FileSystem } from "../file-system.ts";
import { loadBuiltIn } from "./built-in.ts";

const fs = loadBuiltIn("node:fs");
const { promisify } = loadBuiltIn("node:util");

function kindOf(entry: Dirent): FileKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  return entry.isSymbolicLink() ? "symlink" : "other";
}

export function directoryEntry(entry: Dirent): { name: string; kind: FileKind } {
  return { name: entry.name, kind: kindOf(entry) };
}

export function nodeFileSystem(): FileSystem {
  const read = promisify(fs.read);
  const write = promisify(fs.write);
  const readdir = promisify(fs.readdir);
  return {
    open: promisify(fs.open),
    close: promisify(fs.close),
    read: async (fd, into, position) => (await read(fd, into, 0, into.length, position)).bytesRead,
    write: async (fd, bytes, position) => (await write(fd, bytes, 0, bytes.length, position)).bytesWritten,
    fstat: promisify(fs.fstat),
    fsync: promisify(fs.fsync),
    ftruncate: promisify(fs.ftruncate),
    fchmod: promisify(fs.fchmod),
    futimes: promisify(fs.futimes),
    readFile: promisify(fs.readFile),
    writeFile: promisify(fs.writeFile),
    stat: promisify(fs.stat),
    lstat: promisify(fs.lstat),
    access: promisify(fs.access),
    chmod: promisify(fs.chmod),
    utimes: promisify(fs.utimes),
    scandir: async (path) => (await readdir(path, { withFileTypes: true })).map(directoryEntry),
    mkdir: promisify(fs.mkdir),
    mkdtemp: promisify(fs.mkdtemp),
    rmdir: promisify(fs.rmdir),
    unlink: promisify(fs.unlink),
    rename: promisify(fs.rename),
    copyFile: promisify(fs.copyFile),
    link: promisify(fs.link),
    symlink: promisify(fs.symlink),
    readlink: promisify(fs.readlink),
    realpath: (path) => fs.promises.realpath(path),
  };
}
