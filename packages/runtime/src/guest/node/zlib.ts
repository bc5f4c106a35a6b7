/** Deflate and gzip, but not Brotli. Many packages load this and seldom use it, so its code loads on first use. */

import { constants } from "unenv/node/zlib";
import { callable } from "../callable.ts";
import type { Format, Options } from "../compression.ts";
import { defineLazy } from "../globals.ts";
import { load } from "../host.ts";
import { type Callback, requireFunction } from "../tasks.ts";

const compression = () => load<typeof import("../compression.ts")>("compression");

const FORMATS: Record<string, Format> = {
  deflate: { compresses: true, wrapper: "zlib" },
  deflateRaw: { compresses: true, wrapper: "none" },
  gzip: { compresses: true, wrapper: "gzip" },
  inflate: { compresses: false, wrapper: "zlib" },
  inflateRaw: { compresses: false, wrapper: "none" },
  gunzip: { compresses: false, wrapper: "gzip" },
  unzip: { compresses: false, wrapper: "either" },
};

function streamClass(name: string, format: Format): object {
  class Stream extends compression().ZlibStream {
    constructor(options?: Options) {
      super(format, options);
    }
  }
  return callable(Object.defineProperty(Stream, "name", { value: name }));
}

const zlib: Record<string, unknown> = { ...constants, constants };

for (const [name, format] of Object.entries(FORMATS)) {
  const convert = (data: string, options?: Options) => compression().convertWhole(format, data, options);
  const className = name[0].toUpperCase() + name.slice(1);
  defineLazy(zlib, className, () => streamClass(className, format), true);
  zlib[`create${className}`] = (options?: Options) => Reflect.construct(zlib[className] as Callback, [options]);
  zlib[`${name}Sync`] = convert;
  zlib[name] = (data: string, ...rest: unknown[]): void => {
    const callback = rest.pop() as Callback;
    requireFunction(callback);
    setImmediate(() => {
      let outcome: unknown[];
      try {
        outcome = [null, convert(data, rest[0] as Options)];
      } catch (error) {
        outcome = [error];
      }
      callback(...outcome);
    });
  };
}

export default zlib;
