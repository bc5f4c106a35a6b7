/** Runs a script on the engine that a module describes: `npm run example -- examples/run.ts MODULE FILE`. */

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { runScript } from "./run-script.ts";

const [engine, file] = process.argv.slice(2);
if (!file) throw new Error("Give an engine module, such as examples/parser/acorn.ts, and a script");
const { default: options } = await import(pathToFileURL(resolve(engine)).href);
await runScript(file, options);
