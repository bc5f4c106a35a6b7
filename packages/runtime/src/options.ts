import type { Backend, TraceEvent } from "@flatplane/event-loop";
import type { Host } from "./binding.ts";
import type { Output } from "./bindings/core.ts";
import type { Bindings } from "./bindings/index.ts";
import type { ProcessOptions } from "./bindings/process.ts";
import type { Grants } from "./permissions.ts";
import type { Bounds } from "./quota.ts";

export type BindingMakers = { [Name in keyof Bindings]?: (host: Host) => Bindings[Name] };

export interface RuntimeOptions {
  /** The globals to define, such as `["console", "setTimeout"]`. By default, all of them. */
  readonly globals?: readonly string[];
  readonly permissions?: Grants;
  readonly bounds?: Partial<Bounds>;
  /** By default, whole lines go to the host's console. */
  readonly output?: Output;
  readonly process?: ProcessOptions;
  readonly backend?: Backend;
  /** Bindings to add, or to use in place of the runtime's own. */
  readonly bindings?: BindingMakers;
  /** For the whole run, waiting included. The isolate's own limits apply to each callback. */
  readonly timeoutMs?: number;
  readonly ignoresRejections?: boolean;
  /** Lets the host's event loop turn during every callback, so that `interrupt` can be called. Callbacks cost more. */
  readonly interruptible?: boolean;
  readonly trace?: (event: TraceEvent) => void;
}

export const RUNTIME_OPTIONS: readonly (keyof RuntimeOptions)[] = [
  "globals",
  "permissions",
  "bounds",
  "output",
  "process",
  "backend",
  "bindings",
  "timeoutMs",
  "ignoresRejections",
  "interruptible",
  "trace",
];
