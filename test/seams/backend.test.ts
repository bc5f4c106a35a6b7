import { Isolate } from "flatplane";
import { backendContract } from "flatplane/contracts";
import { Runtime } from "flatplane/runtime";
import { expect, test } from "vitest";
import { virtualTime } from "../../examples/backend/virtual-time.ts";
import { testCases, testContract } from "./support.ts";

testContract(backendContract(virtualTime));
testCases(
  () => ({}),
  () => ({ backend: virtualTime() }),
);

test("a day of timers passes at once", async () => {
  const backend = virtualTime();
  const context = new Isolate().createContext();
  const source = "var hours = 0; const id = setInterval(() => ++hours === 24 && clearInterval(id), 3600e3)";
  await new Runtime(context, { backend }).run({ kind: "script", source, name: "day.js" });
  expect([context.evalSync("hours"), Math.round(backend.now() / 3600e3)]).toEqual([24, 24]);
});
