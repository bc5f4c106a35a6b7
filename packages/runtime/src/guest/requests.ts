import { Channel, type Failure } from "../protocol.ts";
import { type CodedError, toError } from "./errors.ts";
import { currentContext, enterContext, listen } from "./tasks.ts";

export type Done<Result> = (error: CodedError | null, result: Result) => void;

const waiting = new Map<number, [Done<never>, context: unknown]>();
let lastId = 0;

/** Starts a host operation that answers once. A refusal to start is its answer too, and so comes later. */
export function request<Result>(start: (id: number) => void, done: Done<Result>): void {
  const id = ++lastId;
  start(id);
  waiting.set(id, [done, currentContext()]);
}

export function requestPromise<Result>(start: (id: number) => void): Promise<Result> {
  return new Promise((resolve, reject) =>
    request<Result>(start, (error, result) => (error ? reject(error) : resolve(result))),
  );
}

listen(Channel.Request, (id: number, failure: Failure | undefined, result: never) => {
  const [done, context] = waiting.get(id) ?? [];
  waiting.delete(id);
  enterContext(context);
  done?.(failure ? toError(failure) : null, result);
});
