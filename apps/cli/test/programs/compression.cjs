const { once } = require("node:events");
const { Readable } = require("node:stream");
const { buffer, text } = require("node:stream/consumers");
const zlib = require("node:zlib");

const through = (chunks, stream) => Readable.from(chunks).pipe(stream);

async function main() {
  const members = ["one ", "two ", "three"].map((word) => zlib.gzipSync(word));
  console.log(await text(through([...members, Buffer.alloc(3)], zlib.createGunzip())));
  console.log(await text(through(members, zlib.createUnzip())));
  console.log(await text(through([zlib.deflateSync("only"), members[0]], zlib.createInflate())));

  // What is flushed comes out before the stream ends.
  const gzip = zlib.createGzip();
  const gunzip = gzip.pipe(zlib.createGunzip());
  gzip.write("live");
  gzip.flush();
  console.log(`${await once(gunzip, "data")}`, gzip instanceof zlib.Gzip, gzip instanceof zlib.Gunzip);

  const empty = Buffer.alloc(0);
  console.log((await buffer(through(["a", empty, "b"], zlib.createDeflate()))).equals(zlib.deflateSync("ab")));
  console.log(zlib.deflateSync("a", { windowBits: 9 })[0], zlib.Z_FINISH, zlib.Gzip() instanceof zlib.Gzip);
  console.log(`${zlib.gunzipSync(members[2].subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`);
  console.log(`${new zlib.Gunzip()._processChunk(members[0], zlib.constants.Z_FINISH)}`);
  await text(through([members[0], members[1].subarray(0, 12)], zlib.createGunzip())).catch(({ code }) => console.log(code));

  // One small chunk that grows a thousandfold waits for its reader.
  const large = zlib.createGunzip();
  large.end(Buffer.concat(Array(400).fill(zlib.gzipSync(Buffer.alloc(50_000)))));
  await once(large, "readable");
  await new Promise(setImmediate);
  let [isHeldBack, total] = [large.readableLength < 5e6, 0];
  for await (const part of large) total += part.length;
  console.log(isHeldBack, total);
  const noise = require("node:crypto").randomBytes(100_000);
  console.log((await buffer(through([noise, noise], zlib.createGzip()).pipe(zlib.createGunzip()))).length);

  class Counting extends zlib.DeflateRaw {
    count = 0;
    _transform(chunk, encoding, done) {
      this.count += chunk.length;
      super._transform(chunk, encoding, done);
    }
  }
  const counting = new Counting();
  console.log(`${zlib.inflateRawSync(await buffer(through(["ab", "c"], counting)))}`, counting.count);
}

main();
