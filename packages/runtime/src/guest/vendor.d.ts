declare module "path-browserify" {
  const path: typeof import("node:path").posix;
  export default path;
}

declare module "readable-stream/lib/stream.js" {
  const Stream: typeof import("node:stream");
  export default Stream;
}

declare module "assert/build/internal/util/comparisons.js" {
  const comparisons: Pick<typeof import("node:util"), "isDeepStrictEqual">;
  export default comparisons;
}

declare module "@pkgjs/parseargs" {
  const parser: Pick<typeof import("node:util"), "parseArgs">;
  export default parser;
}
