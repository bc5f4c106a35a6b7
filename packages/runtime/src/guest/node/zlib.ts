/** Deflate and gzip, but not Brotli. Many packages load this and seldom use it, so its code loads on first use. */

import { constants } from "unenv/node/zlib";
import type { Format, Options } from "../compression.ts";
import { load } from "../host.ts";
import { type Callback, requireFunction } from "../tasks.ts";

const compression = () => load<typeof import("../compression.ts")>("compression");

const FORMATS: Record<string, Format> = {
  deflate: { compresses: true, windowBits: 15 },
  deflateRaw: { compresses: true, windowBits: -15 },
  gzip: { compresses: true, windowBits: 31 },
  inflate: { compresses: false, windowBits: 15 },
  inflateRaw: { compresses: false, windowBits: -15 },
  gunzip: { compresses: false, windowBits: 31 },
  unzip: { compresses: false, windowBits: 47 },
};

const zlib: Record<string, unknown> = { constants };

for (const [name, format] of Object.entries(FORMATS)) {
  const convert = (data: string, options?: Options) => compression().convertWhole(format, data, options);
  zlib[`create${name[0].toUpperCase()}${name.slice(1)}`] = (options?: Options) =>
    new (compression().ZlibStream)(format, options);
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
