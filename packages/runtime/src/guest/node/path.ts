import path from "path-browserify";
import { defineLazy } from "../globals.ts";
import { load } from "../host.ts";

const { format } = path;

Object.assign(path, {
  toNamespacedPath: (given: string): string => given,
  format: (parts: { ext?: string }): string =>
    format(parts?.ext?.[0] === "." || !parts?.ext ? parts : { ...parts, ext: `.${parts.ext}` }),
});
defineLazy(path, "win32", () => load<{ default: unknown }>("node/path/win32").default, true);

export default path;
