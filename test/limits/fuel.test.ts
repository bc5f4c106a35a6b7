/** Work whose size the guest picks costs fuel in proportion, also where the result is small. */

import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

const SET_UP = `var floats = new Float64Array(4000).fill(1), bytes = new Uint8Array(4000), list = Array(4000).fill(1);
  var sparse = -(1n << 1000000n);`;

test.each([
  ["floats.indexOf(2)", 1000],
  ["floats.includes(NaN)", 1000],
  ["bytes.lastIndexOf(2)", 200],
  ["bytes.set(list)", 1000],
  ["bytes.toHex()", 200],
  ["bytes.toBase64()", 200],
  ["sparse & 1n", 5000],
  ["BigInt.asUintN(8, sparse)", 5000],
  ["sparse >> 1000000n", 5000],
])("%s costs more than %i", (source, least) => {
  const context = new Isolate({ deterministic: true }).createContext();
  context.evalSync(`${SET_UP} function work() { ${source}; } work()`);
  context.evalSync("for (let turn = 0; turn < 100; turn++) work();");
  expect(context.isolate.usage.fuel / 100).toBeGreaterThan(least);
});
