/** The async functions that wait for the running job, found from its promise. https://v8.dev/docs/stack-trace-api#async-stack-traces */

import { Job, JSGenerator, JSPromise, Type } from "@flatplane/layout";
import { getField, hasType, kernel } from "../macros.ts";
import { append } from "../operations/lists.ts";

/** Bounds the walk along a chain of `then` calls. */
const MAX_LINKS = 100;

/** The promise that is settled by a job with this context. */
function promiseOf(context: unknown): unknown {
  if (hasType(context, Type.JSAsyncActivation)) return getField(context, JSGenerator.pending);
  return hasType(context, Type.JSPromise) ? context : undefined;
}

/** Pairs of a function and the point at which it is suspended, innermost first; undefined when there are none. */
export function captureAwaiters(limit: number): unknown[] | undefined {
  const running = kernel.runningJob();
  if (running === undefined) return undefined;
  let promise = promiseOf(getField(running, Job.third)) ?? promiseOf(getField(running, Job.first));
  const awaiters: unknown[] = [];
  for (let link = 0; promise !== undefined && awaiters.length < 2 * limit && link < limit + MAX_LINKS; link++) {
    const reaction = getField(promise, JSPromise.reactions);
    if (reaction === undefined || getField(reaction, Job.next) !== reaction) break;
    const context = getField(reaction, Job.third);
    if (hasType(context, Type.JSAsyncActivation)) {
      append(awaiters, getField(context, JSGenerator.function));
      append(awaiters, getField(context, JSGenerator.resumePoint));
    }
    promise = promiseOf(context);
  }
  return awaiters;
}
