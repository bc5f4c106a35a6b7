export type FileKind = "file" | "directory" | "symlink" | "other";

export interface FileStatus {
  dev: number;
  ino: number;
  /** Permissions and file type, as in POSIX. */
  mode: number;
  nlink: number;
  uid: number;
  gid: number;
  rdev: number;
  blksize: number;
  size: number;
  blocks: number;
  atimeMs: number;
  mtimeMs: number;
  ctimeMs: number;
  birthtimeMs: number;
}

/** The `uv_fs_*` requests, and whole-file reads and writes. A `position` of null is the file's current one. */
export interface FileSystem {
  open(path: string, flags: string | number, mode?: number): Promise<number>;
  close(fd: number): Promise<void>;
  /** Resolves to the count of bytes read. */
  read(fd: number, into: Uint8Array, position: number | null): Promise<number>;
  /** Resolves to the count of bytes written. */
  write(fd: number, bytes: Uint8Array, position: number | null): Promise<number>;
  fstat(fd: number): Promise<FileStatus>;
  fsync(fd: number): Promise<void>;
  ftruncate(fd: number, length: number): Promise<void>;
  fchmod(fd: number, mode: number): Promise<void>;
  futimes(fd: number, accessedSeconds: number, modifiedSeconds: number): Promise<void>;
  readFile(path: string): Promise<Uint8Array>;
  writeFile(path: string, bytes: Uint8Array, options?: { flag?: string; mode?: number }): Promise<void>;
  stat(path: string): Promise<FileStatus>;
  lstat(path: string): Promise<FileStatus>;
  access(path: string, mode?: number): Promise<void>;
  chmod(path: string, mode: number): Promise<void>;
  utimes(path: string, accessedSeconds: number, modifiedSeconds: number): Promise<void>;
  scandir(path: string): Promise<{ name: string; kind: FileKind }[]>;
  mkdir(path: string, options?: { recursive?: boolean; mode?: number }): Promise<string | undefined>;
  mkdtemp(prefix: string): Promise<string>;
  rmdir(path: string): Promise<void>;
  unlink(path: string): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  copyFile(from: string, to: string, mode?: number): Promise<void>;
  link(existing: string, path: string): Promise<void>;
  symlink(target: string, path: string): Promise<void>;
  readlink(path: string): Promise<string>;
  realpath(path: string): Promise<string>;
}
