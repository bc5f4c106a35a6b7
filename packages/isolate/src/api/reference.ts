import { UNDEFINED, type Value } from "@flatplane/layout";
import type { Boundary, Held } from "../boundary/boundary.ts";
import { copyAllIn } from "../boundary/copy-in.ts";
import { copyOut } from "../boundary/copy-out.ts";
import { callJob } from "../boundary/guest-functions.ts";
import type { CallOptions } from "../boundary/job.ts";

export type TypeName = "undefined" | "boolean" | "number" | "bigint" | "string" | "symbol" | "function" | "object";

/**
 * A guest value that stays in the guest. Passed back in, it is that value again. It is released when the host drops
 * it, or sooner by `dispose`.
 */
export class Reference {
  readonly typeof: TypeName;
  readonly #held: Held;

  /** @internal */
  constructor(boundary: Boundary, value: Value) {
    this.#held = boundary.hold(this, value);
    this.typeof = boundary.engine.values.readString(boundary.engine.kernel.typeName(value)) as TypeName;
  }

  copy(): unknown {
    const { boundary, realm } = this.#held;
    return boundary.runner.with(realm, () => copyOut(boundary, boundary.valueOf(this.#held)));
  }

  /** A copy of a property's value. */
  get(key: PropertyKey): unknown {
    return this.#perform("get", [key], (value) => copyOut(this.#held.boundary, value));
  }

  getRef(key: PropertyKey): Reference {
    return this.#perform("get", [key], (value) => new Reference(this.#held.boundary, value));
  }

  set(key: PropertyKey, value: unknown): void {
    this.#perform("set", [key, value], () => undefined);
  }

  /** Calls it with copies of the arguments, and copies the result. */
  call(...values: unknown[]): unknown {
    return this.apply(undefined, values);
  }

  apply(receiver: unknown, values: readonly unknown[] = [], options?: CallOptions): unknown {
    const { boundary } = this.#held;
    return boundary.runner.run(callJob(boundary, this, values, receiver), options);
  }

  dispose(): void {
    this.#held.boundary.release(this.#held);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #perform<Result>(name: "get" | "set", values: unknown[], finish: (value: Value) => Result): Result {
    const { boundary, realm } = this.#held;
    const prepare = () => {
      const copies = copyAllIn(boundary, [this, ...values]);
      return { callee: boundary.operation(name), receiver: UNDEFINED, values: copies };
    };
    return boundary.runner.run({ realm, prepare, finish });
  }
}
