import { UNDEFINED } from "@flatplane/layout";
import { type Context, DEFAULT_FILENAME, requireSource } from "../api/context.ts";
import type { Held } from "../boundary/boundary.ts";
import { runForLocal, type Value } from "./values.ts";

/** Compiled source, which can be run many times, in any context of its isolate. */
export class Script {
  readonly #context: Context;
  /** Held by a private token, since a FunctionInfo must never cross as a guest value. */
  readonly #token = {};
  readonly #info: Held;

  private constructor(context: Context, source: string, filename: string) {
    const { boundary } = context;
    const { engine } = boundary;
    this.#context = context;
    this.#info = boundary.runner.with(context.realm, () => {
      const info = engine.withRoom(() => engine.frontEnd.compile(source, { kind: "script", name: filename }));
      return boundary.hold(this.#token, info);
    });
  }

  /** Throws a GuestError for a syntax error. */
  static compile(context: Context, source: string, { filename = DEFAULT_FILENAME } = {}): Script {
    requireSource(source);
    return new Script(context, source, filename);
  }

  /** Gives the completion value. */
  run(context: Context = this.#context): Value {
    const { boundary } = context;
    return runForLocal(boundary, context.realm, () => {
      const callee = boundary.engine.kernel.instantiate(boundary.valueOf(this.#info), UNDEFINED);
      return { callee, receiver: context.globalObject, values: [] };
    });
  }
}
