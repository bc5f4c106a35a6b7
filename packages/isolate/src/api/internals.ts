import { TRUE, Type, UNDEFINED, type Value } from "@flatplane/layout";
import type { Boundary } from "../boundary/boundary.ts";
import { copyIn } from "../boundary/copy-in.ts";
import { copyOut } from "../boundary/copy-out.ts";
import { checked } from "../engine/values.ts";
import type { SourceLocation } from "./errors.ts";

/** A module that is not source text. `evaluate` gives an object with a property for each name. */
export interface SyntheticModule {
  readonly names: readonly string[];
  evaluate(): object;
}

/** Guest functions that see and do what the language cannot. They are for a runtime's own guest code. */
export interface Internals {
  /** The name of an object's instance type, such as "JSMap"; empty for a primitive. */
  typeName(value: unknown): string;
  /** Pending is 0, fulfilled 1 and rejected 2. */
  promiseDetails(promise: object): [state: number, result: unknown];
  isHandled(promise: object): boolean;
  proxyDetails(proxy: object): [target: object, handler: object];
  /** What a Map's or a Set's iterator has left, without using it up. */
  previewEntries(iterator: object): [items: unknown[], arePairs: boolean];
  /** The own keys of an array or a typed array, but for its indices, of which there may be millions. */
  namedKeys(array: object): (string | symbol)[];
  /** Where an error was made; or else, with `wasThrown`, where the last throw was. */
  locate(thrown: unknown, wasThrown: boolean): SourceLocation | undefined;
  hasMicrotasks(): boolean;
  runMicrotasks(): void;
  enqueueMicrotask(callback: () => unknown): void;
  /** A value that each microtask takes from the code that queued it, or that called `then` or awaited. */
  asyncContext(): unknown;
  setAsyncContext(context: unknown): void;
  /** Gives the internals of a new realm, which lives for as long as the guest holds something of it. */
  createRealm(): Internals;
  /** Gives the function that runs it in this realm. */
  compileScript(source: string, filename: string): () => unknown;
  readonly globalObject: object;
  /** Before any code has run in the realm, names the proxy that is to be its `this` and to hold its variables. */
  setGlobalThis(proxy: object): void;
  /** Makes `eval` and `Function` throw in this realm. */
  forbidCompilingStrings(): void;
  /** Takes the place of the isolate's `unhandledRejection` event for this context. The listener runs as a microtask. */
  trackRejections(listener: (promise: object, handled: boolean) => void): void;
  setModuleLoader(loader: {
    resolve(specifier: string, referrer: string | undefined, type: string | undefined): string;
    load(key: string, type: string | undefined): string | SyntheticModule;
    initializeMeta(meta: object, key: string): void;
  }): void;
  importModule(specifier: string, referrer: string | undefined): Promise<object>;
  /** Throws if any module that it needs has a top-level `await`. */
  importModuleNow(specifier: string, referrer: string | undefined): object;
  evaluateModuleSource(source: string, key: string): Promise<object>;
}

/** For the running realm. Objects may move. */
export function createInternals(boundary: Boundary): Value {
  const { engine, hostFunctions, runner } = boundary;
  const { handles, values } = engine;

  function locate(thrown: Value, wasThrown: Value): Value {
    return copyIn(boundary, runner.thrown.locate(thrown, wasThrown === TRUE));
  }

  function createRealm(): Value {
    return runner.with(engine.realm, () => {
      engine.realm = checked(engine.createRealm());
      return createInternals(boundary);
    });
  }

  function compileScript(...texts: Value[]): Value {
    const held = texts.map((text) => handles.add(text));
    const [source, name] = held.map((handle) => `${copyOut(boundary, handles.get(handle))}`);
    const info = engine.withRoom(() => engine.frontEnd.compile(source, { kind: "script", name }));
    return engine.kernel.instantiate(info, UNDEFINED);
  }

  const functions = [locate, createRealm, compileScript].map((action: (...given: Value[]) => Value) =>
    handles.add(hostFunctions.create({ invoke: (_, given) => action(...values.readArray(given)) })),
  );
  const typeNames = engine.write(Object.keys(Type));
  return boundary.perform("createInternals", typeNames, ...functions.map((handle) => handles.get(handle)));
}
