/** What a leaf gets as `this`. */
export interface LeafContext {
  /** For a long one to call now and then. It throws if the guest has reached a limit. */
  readonly poll: () => void;
}

/** What the library asks of the engine that hosts it. An exit gets guest values as they are, and may run guest code. */
export interface Exits {
  /** Milliseconds since the epoch; virtual in a deterministic isolate. */
  now(): number;
  /** A 30-bit seed; from a fixed sequence in a deterministic isolate. */
  randomSeed(): number;
  /** A promise was rejected with no handler, or, with `handled`, such a promise has now got one. */
  trackRejection(promise: object, handled: boolean): void;
  /** Runs the embedder's function with this id. */
  callHostFunction(id: number, receiver: unknown, values: unknown[], newTarget: unknown): unknown;
  /** A closure of eval code. A direct eval passes the scope constant and the environment of its call. */
  compileEval(source: string, scope: unknown, environment: unknown): unknown;
  compileDynamicFunction(keyword: string, parameters: string, body: string): unknown;
  /** A closure of a module's top level. */
  compileModule(source: string, name: string): unknown;
  /** Gives a FramePlace. */
  describeFrame(callee: unknown, where: unknown): object;
  /** The source text of what the innermost visible frame was calling or iterating. */
  culpritText(): string | undefined;
}
