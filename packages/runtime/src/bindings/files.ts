import type { FileSystem } from "@flatplane/event-loop";
import type { Outcome } from "../protocol.ts";

export type FileCallName = Exclude<keyof FileSystem, "readFile" | "writeFile">;
export type FileCall = [FileCallName, ...unknown[]];
export type FileResult<Name extends FileCallName> = Name extends `${string}stat`
  ? number[]
  : Awaited<ReturnType<FileSystem[Name]>>;

/** The system calls of the event loop's `FileSystem`, but `mkdir` takes only a mode. */
export interface FilesBinding {
  constants(): Record<string, number>;
  run(...call: FileCall): Outcome<unknown>;
  /** A `read` answers with the bytes. */
  start(id: number, ...call: FileCall): void;
}
