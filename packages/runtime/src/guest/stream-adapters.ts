import type { Readable } from "node:stream";
import { load } from "./host.ts";

/** The package has these, but leaves out the code that they call. */
export function webAdapters({ from }: typeof Readable) {
  return {
    fromWeb: (stream: AsyncIterable<unknown>, options?: object): Readable =>
      from(stream, { objectMode: false, ...options }),
    toWeb: (stream: Readable) => load<typeof import("./web/streams.ts")>("web/streams").ReadableStream.from(stream),
  };
}
