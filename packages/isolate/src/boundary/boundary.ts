import type { HostOperation } from "@flatplane/builtins";
import { Library, Roots, UNDEFINED, type Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { SlotTable } from "../engine/slot-table.ts";
import { checked } from "../engine/values.ts";
import { Attachments } from "./attachments.ts";
import { GuestFunctions } from "./guest-functions.ts";
import { HostFunctions } from "./host-functions.ts";
import { Losses } from "./losses.ts";
import { OwedPromises } from "./owed.ts";
import { Rejections } from "./rejections.ts";
import { Runner } from "./runner.ts";
import { Scheduler } from "./scheduler.ts";

/** A guest value that a host object stands for. */
export class Held {
  /** In `persistents`; negative once it is released. */
  slot: number;

  constructor(
    readonly boundary: Boundary,
    value: Value,
    readonly home: Value,
    /** What to say when it is used after its release. */
    readonly misuse = "This value has been disposed",
  ) {
    this.slot = boundary.persistents.add(value);
    boundary.keepRealm(home, 1);
  }

  /** Where operations on it run. It lives for as long as the value is held, even if its context is disposed of. */
  get realm(): Value {
    if (this.slot < 0) throw new TypeError(this.misuse);
    return this.home;
  }
}

/** The guest values behind references and wrapped functions, which cross back as themselves. */
export const heldValues = new WeakMap<object, Held>();

function disposed(): never {
  throw new Error("The isolate has been disposed");
}

/** All that one isolate and its host know of one another. Both layers of the API are written on it. */
export class Boundary {
  readonly runner: Runner;
  readonly scheduler: Scheduler;
  readonly hostFunctions: HostFunctions;
  readonly guestFunctions: GuestFunctions;
  readonly rejections: Rejections;
  readonly owed = new OwedPromises();
  readonly losses = new Losses(this);
  /** The registered symbols that the host has sent in, which alone may come out. */
  readonly sentSymbols = new Map<string, symbol>();
  isReferenced = false;
  /** All that leads to the memory. */
  private parts: { engine: Engine; persistents: SlotTable; attachments: Attachments } | undefined;
  private finalizers: FinalizationRegistry<Held> | undefined;
  /** What the host's collector has dropped. It is released at the next call in, when the isolate is known to be free. */
  private dropped: Held[] = [];
  private readonly keptRealms = new Map<Value, { slot: number; holders: number }>();

  constructor(engine: Engine) {
    const persistents = new SlotTable(engine, Roots.persistentHandles, false);
    this.parts = { engine, persistents, attachments: new Attachments(engine) };
    this.runner = new Runner(this);
    this.scheduler = new Scheduler(this.runner, engine.events);
    this.hostFunctions = new HostFunctions(this);
    this.guestFunctions = new GuestFunctions(this);
    this.rejections = new Rejections(this);
  }

  get engine(): Engine {
    return (this.parts ?? disposed()).engine;
  }

  get persistents(): SlotTable {
    return (this.parts ?? disposed()).persistents;
  }

  get attachments(): Attachments {
    return (this.parts ?? disposed()).attachments;
  }

  /** Lets go of the memory, even if the embedder keeps the isolate or one of its functions. */
  free(): void {
    this.parts?.engine.dispose();
    this.parts = undefined;
  }

  /** Keeps a value for as long as the host keeps `holder`. */
  hold(holder: object, value: Value, realm: Value = this.engine.realm): Held {
    const held = new Held(this, value, realm);
    this.isReferenced = true;
    heldValues.set(holder, held);
    this.finalizers ??= new FinalizationRegistry((dead) => this.dropped.push(dead));
    this.finalizers.register(holder, held);
    return held;
  }

  release(held: Held): void {
    if (held.slot >= 0 && !this.runner.isDisposed) {
      this.persistents.remove(held.slot);
      this.keepRealm(held.home, -1);
    }
    held.slot = -1;
  }

  keepRealm(realm: Value, change: 1 | -1): void {
    const kept = this.keptRealms.get(realm) ?? { slot: this.persistents.add(realm), holders: 0 };
    kept.holders += change;
    if (kept.holders > 0) this.keptRealms.set(realm, kept);
    else {
      this.persistents.remove(kept.slot);
      this.keptRealms.delete(realm);
    }
  }

  valueOf(held: Held): Value {
    if (held.boundary !== this) throw new TypeError("This value belongs to another isolate");
    if (held.slot < 0) throw new TypeError(held.misuse);
    return this.persistents.get(held.slot);
  }

  /** Releases on each side what the other has dropped. */
  releaseDropped(): void {
    if (this.dropped.length > 0) {
      for (const held of this.dropped.splice(0)) this.release(held);
      this.guestFunctions.forgetReleased();
    }
    this.attachments.sweepAfterCollection();
  }

  operation(name: HostOperation): Value {
    const { engine } = this;
    return engine.kernel.ownValue(engine.library(Library.HostOperations), engine.values.name(name));
  }

  /** Runs one of the library's operations for the host. Objects may move, and a throw is a Refusal. */
  perform(name: HostOperation, ...values: Value[]): Value {
    return checked(this.engine.call(this.operation(name), UNDEFINED, values));
  }
}
