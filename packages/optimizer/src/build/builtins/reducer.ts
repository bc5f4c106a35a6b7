import type { Node } from "../../hir/graph.ts";
import type { Builder } from "../builder.ts";
import type { Invocation } from "../calls.ts";

/** A call of a built-in. An argument that is missing is undefined. */
export interface BuiltInCall extends Invocation {
  readonly first: Node;
  readonly second: Node;
  readonly third: Node;
}

/** Builds what a fast entry does, behind guards. Gives undefined, before any effect, to leave the call to the entry. */
export type Reducer = (b: Builder, call: BuiltInCall) => Node | null | undefined;

/** By the name of the entry. */
export type Reducers = Readonly<Record<string, Reducer | undefined>>;

/** For a reducer that guesses at the types of its arguments, and has no second guess. */
export function guessing(reducer: Reducer): Reducer {
  return (b, call) => (b.failed("type") || b.failed("shape") ? undefined : reducer(b, call));
}
