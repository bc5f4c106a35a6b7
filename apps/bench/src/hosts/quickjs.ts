import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { getQuickJS, type QuickJSHandle } from "quickjs-emscripten";

const filename = process.argv[2]!;
const context = (await getQuickJS()).newContext();
context.runtime.setMaxStackSize(4 * 2 ** 20);
context.runtime.setModuleLoader(
  (path) => readFileSync(path, "utf8"),
  (referrer, specifier) => resolve(dirname(referrer), specifier),
);

function expose(holder: string, name: string, method: (...values: QuickJSHandle[]) => QuickJSHandle | undefined): void {
  const object = context.newObject();
  context.setProp(object, name, context.newFunction(name, method));
  context.setProp(context.global, holder, object);
}
expose("console", "log", (...values) => void console.log(...values.map((value) => context.dump(value))));
expose("performance", "now", () => context.newNumber(performance.now()));

context.unwrapResult(context.evalCode(readFileSync(filename, "utf8"), filename, { type: "global" }));
context.unwrapResult(context.runtime.executePendingJobs());
