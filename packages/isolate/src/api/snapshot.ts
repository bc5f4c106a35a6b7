import type { HeapImage } from "@flatplane/heap";
import { UNDEFINED, type Value } from "@flatplane/layout";
import type { Attachment } from "../boundary/attachments.ts";
import type { Boundary } from "../boundary/boundary.ts";
import { type Callback, CopyingCallback, type HostFunction } from "../boundary/host-functions.ts";
import { BUILD_ID } from "../engine/default-build.ts";
import type { Limits } from "../engine/limits.ts";
import type { VirtualState } from "../engine/world.ts";

type Path = readonly string[];

/** A fork of an isolate. It is plain data, so it can be posted to a worker, but only this build can read it. */
export interface Snapshot {
  readonly build: string;
  /** @internal */
  readonly image: HeapImage;
  readonly limits: Limits;
  /** @internal Where a deterministic isolate's clock and seeds stood. */
  readonly world: VirtualState | undefined;
  /** @internal The keys of the registered symbols that the host had sent in. */
  readonly symbols: readonly string[];
  /** @internal Pairs of address and word to store in a copy. */
  readonly writes: readonly number[];
  /** @internal The persistent slots of the contexts' realms. */
  readonly contexts: readonly number[];
  /** @internal The slot of the realm that no context has taken yet. */
  readonly spareRealm: number | undefined;
  /** @internal What the host had attached: its id and, for a function among the globals, its realm and its paths. */
  readonly attachments: readonly (readonly [id: number, realm?: number, paths?: readonly Path[]])[];
}

export function takeSnapshot(boundary: Boundary, contexts: number[], spareRealm: number | undefined): Snapshot {
  const { engine, runner, attachments } = boundary;
  runner.requireUsable();
  if (runner.task) throw new Error("A snapshot can be taken only between calls");
  runner.thrown.forget();
  boundary.releaseDropped();
  const image = engine.save();
  const attached = [...attachments.entries()].map(([id, item]) =>
    item instanceof CopyingCallback && item.paths.length > 0
      ? ([id, item.realm, item.paths] as const)
      : ([id] as const),
  );
  return {
    build: BUILD_ID,
    image,
    limits: { ...engine.limits.limits },
    world: engine.world.virtual && { ...engine.world.virtual },
    symbols: [...boundary.sentSymbols.keys()],
    writes: engine.code.forgettingWrites(),
    contexts,
    spareRealm,
    attachments: attached,
  };
}

export function requireReadable(snapshot: Snapshot): void {
  if (snapshot?.build !== BUILD_ID || !(snapshot.image instanceof Uint8Array)) {
    throw new TypeError("This is not a snapshot that this build of Flatplane made");
  }
}

function unbound(name: string): HostFunction {
  return () => {
    throw new TypeError(`${name} was not bound again when the snapshot was restored`);
  };
}

function find(globals: object | undefined, path: Path): { path: Path; holder: unknown; target: unknown } {
  let holder: unknown;
  let target: unknown = globals;
  for (const key of path) {
    holder = target;
    target = Object.hasOwn(Object(holder), key) ? Reflect.get(Object(holder), key) : undefined;
  }
  return { path, holder, target };
}

function bindAgain(boundary: Boundary, realm: Value, paths: readonly Path[], globals: object | undefined): Callback {
  const given = paths.map((path) => find(globals, path)).filter(({ target }) => typeof target === "function");
  const [first] = given;
  const other = given.find(({ target }) => target !== first.target);
  if (other) {
    const names = `${first.path.join(".")} and ${other.path.join(".")}`;
    throw new TypeError(`${names} are one function in the snapshot, so they cannot be bound to two`);
  }
  const target = (first?.target as HostFunction) ?? unbound(`The host function ${paths[0].join(".")}`);
  const callback = new CopyingCallback(boundary, realm, target, first?.holder, paths[0]);
  for (const alias of paths.slice(1)) callback.addAlias(alias);
  return callback;
}

/** Makes the host's side of an engine that was started from a snapshot's image. */
export function adoptSnapshot(boundary: Boundary, snapshot: Snapshot, globals: object | undefined): void {
  const { writes, contexts, spareRealm } = snapshot;
  const { virtual } = boundary.engine.world;
  if (virtual) Object.assign(virtual, snapshot.world);
  for (const key of snapshot.symbols) boundary.sentSymbols.set(key, Symbol.for(key));
  for (let at = 0; at < writes.length; at += 2) boundary.engine.view.store32(writes[at], 0, writes[at + 1]);
  boundary.persistents.adopt(new Set(spareRealm === undefined ? contexts : [...contexts, spareRealm]));
  const attachments = new Map<number, Attachment>();
  for (const [id, realm = UNDEFINED, paths] of snapshot.attachments) {
    const nameless = (): Callback => new CopyingCallback(boundary, UNDEFINED, unbound("A host function"), undefined);
    attachments.set(id, paths ? bindAgain(boundary, realm as Value, paths, globals) : nameless());
  }
  boundary.attachments.adopt(attachments);
}
