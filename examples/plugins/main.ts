/** A plug-in host, with modules and templates: `npm run example -- examples/plugins/main.ts`. */

import { GuestError, HandleScope, Isolate, LimitError } from "flatplane";
import { type Document, wrapDocument } from "./document.ts";

/** What any plug-in may import. */
const LIBRARY = { "host:text": "export const shout = (text) => text.toUpperCase() + '!'" };

/** Each plug-in's files. It starts at `main.js`, whose default export is given a document. */
const PLUG_INS: Record<string, Record<string, string>> = {
  shout: {
    "main.js": "import { shout } from 'host:text'; export default (page) => { page.title = shout(page.title) }",
  },
  sign: {
    "main.js": "import { line } from './lib/line.js'; export default (page) => page.append(line, page.$author)",
    "lib/line.js": "export const line = 'Written by'",
  },
  snoop: { "main.js": "import { readFileSync } from 'node:fs'; export default () => {}" },
  forge: { "main.js": "export default (page) => page.append.call({}, 'forged')" },
  hoard: { "main.js": "export default () => { for (const all = []; ; ) all.push(new Array(1000).fill(0)) }" },
};

async function runPlugIn(files: Record<string, string>, document: Document): Promise<string> {
  const isolate = new Isolate({ limits: { memoryMb: 8, cpuMs: 2000 } });
  try {
    const context = isolate.createContext({ modules: { ...files, ...LIBRARY } });
    const { default: apply } = await context.import("main.js");
    HandleScope.run(isolate, () => apply(wrapDocument(context, document)));
    return "done";
  } catch (error) {
    if (error instanceof GuestError || error instanceof LimitError) return error.message;
    throw error;
  } finally {
    isolate.dispose();
  }
}

const document: Document = { title: "Minutes", lines: [], tags: new Map([["author", "the clerk"]]) };
for (const [name, files] of Object.entries(PLUG_INS)) console.log(`${name}: ${await runPlugIn(files, document)}`);
console.log([document.title, ...document.lines].join("\n"));
