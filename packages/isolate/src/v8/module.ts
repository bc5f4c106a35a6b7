import { UNDEFINED } from "@flatplane/layout";
import { type Context, DEFAULT_FILENAME, requireSource } from "../api/context.ts";
import type { Held } from "../boundary/boundary.ts";
import { copyAllIn } from "../boundary/copy-in.ts";
import type { GuestCall } from "../boundary/job.ts";
import { type ObjectValue, type PromiseValue, runForCopy, runForLocal } from "./values.ts";

/** By the library's status. A module that awaits is still evaluating. */
const STATUSES = ["uninstantiated", "instantiated", "evaluating", "evaluating", "evaluated", "errored"] as const;

export type ModuleStatus = (typeof STATUSES)[number];

/** Gives the module that an import means. `attributes` are those of its `with` clause. */
export type ResolveModule = (specifier: string, referrer: Module, attributes: Record<string, string>) => Module;

type Operation =
  "moduleEvaluate" | "moduleLink" | "moduleNamespace" | "moduleRequests" | "moduleResolve" | "moduleStatus";

/** An ES module of one context, whose imports the embedder links by hand. It needs no HandleScope to stay alive. */
export class Module {
  readonly context: Context;
  readonly filename: string;
  /** Held by a private token, since the record must never cross as a guest value. */
  readonly #token = {};
  readonly #record: Held;

  private constructor(context: Context, filename: string, operation: "moduleCompile" | "moduleOf", content: unknown) {
    const { boundary } = context;
    this.context = context;
    this.filename = filename;
    this.#record = boundary.runner.with(context.realm, () =>
      boundary.hold(this.#token, boundary.perform(operation, ...copyAllIn(boundary, [filename, content]))),
    );
  }

  /** Throws a GuestError for a syntax error. */
  static compile(context: Context, source: string, { filename = DEFAULT_FILENAME } = {}): Module {
    requireSource(source);
    return new Module(context, filename, "moduleCompile", source);
  }

  /** A module that exports the properties of `exports`: Locals, or host data to copy. */
  static synthetic(context: Context, exports: object, { filename = DEFAULT_FILENAME } = {}): Module {
    return new Module(context, filename, "moduleOf", { ...exports });
  }

  get status(): ModuleStatus {
    return STATUSES[this.#ask("moduleStatus") as number];
  }

  /** The specifiers that it imports, in order. */
  get requests(): string[] {
    return this.#requests().map(([specifier]) => specifier);
  }

  /** Resolves its imports, and theirs, and links them all. Throws a GuestError for a name that is not exported. */
  instantiate(resolve: ResolveModule): void {
    const reached = new Set<Module>([this]);
    for (const module of reached) {
      if (module.status !== "uninstantiated") continue;
      for (const [index, [specifier, ...pairs]] of module.#requests().entries()) {
        const attributes = Object.fromEntries(pairs.flatMap((key, at) => (at % 2 ? [] : [[key, pairs[at + 1]]])));
        const target = resolve(specifier, module, attributes);
        if (!(target instanceof Module) || target.context !== this.context) {
          throw new TypeError(`"${specifier}" must resolve to a Module of the same context`);
        }
        module.#ask("moduleResolve", index, target.#token);
        reached.add(target);
      }
    }
    this.#ask("moduleLink");
  }

  /** Runs it after its imports, once. The promise is settled already, unless some module awaits the host. */
  evaluate(): PromiseValue {
    return this.#derive("moduleEvaluate") as PromiseValue;
  }

  /** Its exports, as live bindings. */
  get namespace(): ObjectValue {
    return this.#derive("moduleNamespace");
  }

  /** Each is a specifier, and then the keys and values of its attributes. */
  #requests(): string[][] {
    return this.#ask("moduleRequests") as string[][];
  }

  #call(operation: Operation, values: unknown[]): GuestCall {
    const { boundary } = this.context;
    const copies = copyAllIn(boundary, values);
    return {
      callee: boundary.operation(operation),
      receiver: UNDEFINED,
      values: [boundary.valueOf(this.#record), ...copies],
    };
  }

  #ask(operation: Operation, ...values: unknown[]): unknown {
    return runForCopy(this.context.boundary, this.context.realm, () => this.#call(operation, values));
  }

  #derive(operation: Operation): ObjectValue {
    if (this.status === "uninstantiated") throw new Error(`The module ${this.filename} has not been instantiated`);
    return runForLocal(this.context.boundary, this.context.realm, () => this.#call(operation, [])) as ObjectValue;
  }
}
