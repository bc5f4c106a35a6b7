import { BUILD_ID } from "../engine/default-build.ts";
import { requireReadable, type Snapshot } from "./snapshot.ts";

export interface SnapshotCacheOptions {
  /** The cache file. Whoever can write to it can put code in the isolate. */
  readonly path: string;
  /** Change it whenever `create` would make something else: a hash of the sources that it loads, say. */
  readonly key: string;
  readonly create: () => Snapshot | Promise<Snapshot>;
}

const DIGEST_BYTES = 32;

/** By a computed name, so that a browser's bundler has nothing to resolve. */
function nodeModule<Exports>(name: string): Promise<Exports> {
  const specifier = `node:${name}`;
  return import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
}

/**
 * In Node: the snapshot in a cache file, or else a new one, which is then saved there. A file that is damaged, or that
 * another build or another key made, is made again.
 */
export async function cachedSnapshot({ path, key, create }: SnapshotCacheOptions): Promise<Snapshot> {
  // Without one, a stale file would be used for ever.
  if (typeof key !== "string") throw new TypeError(`The key of a cached snapshot must be a string, not ${typeof key}`);
  const { mkdir, readFile, rename, rm, writeFile } = await nodeModule<typeof import("node:fs/promises")>("fs/promises");
  const { dirname } = await nodeModule<typeof import("node:path")>("path");
  const { createHash, randomUUID } = await nodeModule<typeof import("node:crypto")>("crypto");
  const { deserialize, serialize } = await nodeModule<typeof import("node:v8")>("v8");
  const digestOf = (body: Uint8Array): Buffer =>
    createHash("sha256")
      .update(JSON.stringify([BUILD_ID, key]))
      .update(body)
      .digest();

  const saved = await readFile(path).catch(() => undefined);
  if (saved?.subarray(0, DIGEST_BYTES).equals(digestOf(saved.subarray(DIGEST_BYTES)))) {
    return deserialize(saved.subarray(DIGEST_BYTES));
  }

  const snapshot = await create();
  requireReadable(snapshot);
  const body = serialize(snapshot);
  const draft = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, [digestOf(body), body], { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  return snapshot;
}
