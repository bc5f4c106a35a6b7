const vm = require("node:vm");

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

const sandbox = vm.createContext({ given: 1, Date: "shadowed" });
const run = (source) => attempt(() => vm.runInContext(source, sandbox));
run("function bump() { return ++count; } var count = 10, given; made = given + 1; let hidden = 3; Date");
console.log(sandbox, sandbox.bump(), sandbox.count);
sandbox.count = 20;
run("bump() + hidden");
run("[this === globalThis, (function () { return this; })() === this, (0, eval)('this') === this].join()");
run("function hot() { return this; } var same = true; for (let i = 0; i < 2e4; i++) same &&= hot() === this; same");
run("[delete made, typeof made, typeof require, typeof process, Object.keys(this).sort()].join()");
run("Object.defineProperty(this, 'fixed', { value: 7 }); Object.getOwnPropertyDescriptor(this, 'fixed').value");
run("'use strict'; missing");
run("let hidden");
run("1 +");
console.log(sandbox.fixed, "made" in sandbox, typeof count, vm.isContext(sandbox), vm.isContext({}));

const list = vm.runInNewContext("Array.prototype.extra = 1; [1]");
console.log(Array.isArray(list), list instanceof Array, [].extra);
const script = new vm.Script("this.n = (this.n ?? 0) + 1");
console.log(script.runInContext(sandbox), script.runInContext(sandbox), script.runInNewContext(), script.runInThisContext());
console.log(vm.runInThisContext("new Error().stack", { filename: "a.js", lineOffset: 4 }).split("\n")[1]);
console.log(vm.compileFunction("return a + b", ["a", "b"])(1, 2));
attempt(() => vm.runInContext("1", {}));
for (const source of ["eval('1')", "(0, eval)('1')", "Function('')"]) {
  attempt(() => vm.runInNewContext(source, {}, { contextCodeGeneration: { strings: false } }));
}

process.on("unhandledRejection", console.log);
vm.runInNewContext("Promise.resolve('later').then(log); Promise.reject('unhandled')", { log: console.log });
