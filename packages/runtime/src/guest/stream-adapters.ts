import type Stream from "node:stream";
import { load } from "./host.ts";

type Done = (error?: Error | null) => void;

const web = () => load<typeof import("./web/streams.ts")>("web/streams");

function writableToWeb(stream: Stream.Writable) {
  const settled = (start: (done: Done) => void) =>
    new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve())));
  return new (web().WritableStream)({
    start: (controller) => void stream.on("error", (error) => controller.error(error)),
    write: (chunk) => settled((done) => stream.write(chunk, done)),
    close: () => settled((done) => stream.end(done)),
    abort: (reason) => void stream.destroy(reason),
  });
}

/** The package has `fromWeb` and `toWeb`, but leaves out the code that they call. */
export function addWebAdapters({ Readable, Writable, Duplex }: typeof Stream): void {
  const readableToWeb = (stream: Stream.Readable) => web().ReadableStream.from(stream);
  const readableFromWeb = (stream: AsyncIterable<unknown>, options?: object) =>
    Readable.from(stream, { objectMode: false, ...options });
  function writableFromWeb(stream: WritableStream, options?: object): Stream.Writable {
    const writer = stream.getWriter();
    const report = (promise: Promise<void>, done: Done): void => void promise.then(() => done(), done);
    return new Writable({
      ...options,
      write: (chunk, _, done) => report(writer.write(chunk), done),
      final: (done) => report(writer.close(), done),
      destroy: (error, done) => report(writer.abort(error), () => done(error)),
    });
  }
  Object.assign(Readable, { toWeb: readableToWeb, fromWeb: readableFromWeb });
  Object.assign(Writable, { toWeb: writableToWeb, fromWeb: writableFromWeb });
  Object.assign(Duplex, {
    toWeb: (stream: Stream.Duplex) => ({ readable: readableToWeb(stream), writable: writableToWeb(stream) }),
    fromWeb: (pair: { readable: AsyncIterable<unknown>; writable: WritableStream }, options?: object) =>
      Duplex.from({
        readable: readableFromWeb(pair.readable, options),
        writable: writableFromWeb(pair.writable, options),
      }),
  });
}
