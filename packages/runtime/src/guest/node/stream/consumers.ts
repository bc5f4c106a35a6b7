import { Buffer } from "node:buffer";

type Chunks = AsyncIterable<string | Uint8Array>;

async function buffer(stream: Chunks): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of stream) chunks.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
  return Buffer.concat(chunks);
}

const text = async (stream: Chunks): Promise<string> => (await buffer(stream)).toString();

export default {
  buffer,
  text,
  blob: async (stream: Chunks): Promise<Blob> => new Blob([new Uint8Array(await buffer(stream))]),
  json: async (stream: Chunks): Promise<unknown> => JSON.parse(await text(stream)),
  arrayBuffer: async (stream: Chunks): Promise<ArrayBuffer> => new Uint8Array(await buffer(stream)).buffer,
};
