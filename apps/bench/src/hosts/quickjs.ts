import { readFileSync } from "node:fs";
import { getQuickJS } from "quickjs-emscripten";

const filename = process.argv[2]!;
const context = (await getQuickJS()).newContext();
context.runtime.setMaxStackSize(4 * 2 ** 20);

const guestConsole = context.newObject();
const log = context.newFunction("log", (...values) => console.log(...values.map((value) => context.dump(value))));
context.setProp(guestConsole, "log", log);
context.setProp(context.global, "console", guestConsole);
context.unwrapResult(context.evalCode(readFileSync(filename, "utf8"), filename, { type: "global" }));
