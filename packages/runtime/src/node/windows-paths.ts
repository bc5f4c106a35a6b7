import { win32 } from "node:path";

/** `path.win32`, which no package for browsers has. */
export function windowsPathsBinding() {
  const { basename, dirname, extname, format, isAbsolute, join, normalize, parse, relative, resolve } = win32;
  return {
    basename,
    dirname,
    extname,
    format,
    isAbsolute,
    join,
    normalize,
    parse,
    relative,
    resolve,
  };
}
