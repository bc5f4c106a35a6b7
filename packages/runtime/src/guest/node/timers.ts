import { defineLazy } from "../globals.ts";
import { load } from "../host.ts";
import { clearImmediate, setImmediate } from "../timers/immediates.ts";
import { clearInterval, clearTimeout, setInterval, setTimeout } from "../timers/timeouts.ts";

const timers = { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate };
defineLazy(timers, "promises", () => load<{ default: unknown }>("node/timers/promises").default, true);

export default timers;
