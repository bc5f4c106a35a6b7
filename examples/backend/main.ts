/** Runs a script without waiting for its timers, and prints how long they would have taken. */

import { runScript } from "../run-script.ts";
import { virtualTime } from "./virtual-time.ts";

const backend = virtualTime();
await runScript(process.argv[2], {}, { backend });
console.log(`${Math.floor(backend.now())} ms of virtual time`);
