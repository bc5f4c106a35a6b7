import { Channel } from "../../protocol.ts";
import { bind, engine, load } from "../host.ts";
import { listen } from "../tasks.ts";
import { preloaded, requireFile } from "./commonjs.ts";

const host = bind("modules");

/** As in Node, a module runs as a microtask, so its promise jobs come before its ticks. */
function awaitModule(start: () => Promise<object>): void {
  const { state, uncaught } = load<typeof import("../lifecycle.ts")>("lifecycle");
  state.isAwaiting = true;
  const onSettled = (): void => {
    state.isAwaiting = false;
  };
  start().then(onSettled, (error) => {
    onSettled();
    uncaught(error, "uncaughtException", engine.locate(error, false));
  });
}

export function runMain(given: string): void {
  const absolute = host.pathOf(given);
  const path = host.resolve(absolute, absolute, "require");
  const loaded = host.load(path);
  preloaded.set(path, loaded);
  if (loaded.format === "module") {
    // Node reads a module asynchronously, so its immediates come before its timers.
    listen(Channel.Polled, () => awaitModule(() => engine.importModule(host.urlOf(path), path)));
    bind("timers").requestPoll();
  } else requireFile(path, null);
}

/** For code that has no file, and does not compile as a script. */
export function runIfModule(source: string, name: string): boolean {
  if (!host.looksLikeModule(source)) return false;
  awaitModule(() => engine.evaluateModuleSource(source, host.urlOf(name)));
  return true;
}
