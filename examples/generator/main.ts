/** Runs a script, and prints how often each of its lines ran. */

import { runScript } from "../run-script.ts";
import { Coverage, formatCoverage } from "./coverage.ts";

const coverage = new Coverage();
const context = await runScript(process.argv[2], { generator: coverage.generator });
for (const script of coverage.report(context)) console.log(formatCoverage(script));
