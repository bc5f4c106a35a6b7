import { expect, test } from "vitest";
import { flatplane, folderWith } from "./run.ts";

test("a script has print and $262, and may leave a rejection unhandled", async () => {
  const cwd = folderWith({
    "test.js": `
      const other = $262.createRealm();
      other.evalScript("let hidden = 1; var shown = 2");
      const buffer = new other.global.ArrayBuffer(1);
      $262.detachArrayBuffer(buffer);
      $262.gc();
      const start = $262.agent.monotonicNow();
      $262.agent.sleep(2);
      print($262.global === this, other.global.Array === Array, other.global.hidden, other.global.shown);
      print(buffer.detached, $262.agent.getReport(), $262.agent.monotonicNow() > start);
      try { other.evalScript("let hidden"); } catch (error) { print(error instanceof other.global.SyntaxError); }
      Promise.reject(new Error("ignored"));`,
  });
  expect(await flatplane(["--expose-262", "--script", "test.js"], { cwd })).toEqual({
    stdout: "true false undefined 2\ntrue null true\ntrue\n",
    stderr: "",
    status: 0,
  });
});

test("every other file is a module, whatever its syntax", async () => {
  const cwd = folderWith({
    "test.js": "print(this); import('./empty.js').then((empty) => print('default' in empty));",
    "empty.js": "",
  });
  expect((await flatplane(["--expose-262", "test.js"], { cwd })).stdout).toBe("undefined\nfalse\n");
});
