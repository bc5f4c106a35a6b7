/** Runs a script, and prints its ten commonest pairs of instructions. */

import { runScript } from "../run-script.ts";
import { OpcodePairs } from "./opcode-pairs.ts";

const pairs = new OpcodePairs();
await runScript(process.argv[2], { interpreter: pairs.interpreter });
for (const [pair, count] of pairs.commonest(10)) console.log(`${`${count}`.padStart(10)}  ${pair}`);
