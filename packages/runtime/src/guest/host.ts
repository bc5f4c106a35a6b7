/** What the host gives to guest modules. `boot.ts` makes this module; nothing here is compiled. */

import type { Internals } from "@flatplane/isolate";
import type { Bindings } from "../bindings/index.ts";

export declare const engine: Internals;

/** A group of host functions. It throws if the embedder has left the group out. */
export declare function bind<Name extends keyof Bindings>(name: Name): Bindings[Name];

/** Compiles and runs a guest module on first use. Its id is its path under `guest/`. */
export declare function load<Exports>(id: string): Exports;

/** A module's exports, if something has needed it. */
export declare function loaded<Exports>(id: string): Exports | undefined;
