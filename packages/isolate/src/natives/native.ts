import { FALSE, TRUE, type Value } from "@flatplane/layout";
import type { Boundary } from "../boundary/boundary.ts";

/** One of V8's `%` functions. An argument that is missing is undefined, and so is a result. */
// biome-ignore lint/suspicious/noConfusingVoidType: most of them return nothing.
export type Native = (boundary: Boundary, first: Value, second: Value) => Value | void;

export type Natives = Readonly<Record<string, Native>>;

export const truth = (holds: boolean): Value => (holds ? TRUE : FALSE);
