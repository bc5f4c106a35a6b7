/** The kernel writes and reads most numbers with double arithmetic, where an error would show in one case of millions. */

import fc from "fast-check";
import { test } from "vitest";
import { agreesWithNode } from "./oracle.ts";

const numRuns = Number(process.env.NUMBER_TEXT_RUNS ?? 15);

/** Source for a function that gives, from a seed, the text of `show(number, below)` for thousands of numbers. */
const overNumbers = (show) => `(seed) => {
  let state = seed | 1;
  const next = () => { state ^= state << 13; state ^= state >>> 17; state ^= state << 5; return state >>> 0; };
  const below = (count) => next() % count;
  const bits = new DataView(new ArrayBuffer(8));
  const nudge = (value) => {
    bits.setFloat64(0, value);
    bits.setBigUint64(0, bits.getBigUint64(0) + BigInt(below(5) - 2));
    return bits.getFloat64(0);
  };
  const digits = (count) => Array.from({ length: count }, () => below(10)).join("");
  const twoTo = (exponent) => { bits.setUint32(0, (1023 + exponent) << 20); bits.setUint32(4, 0); return bits.getFloat64(0); };
  const kinds = [
    () => { bits.setUint32(0, ((995 + below(90)) << 20) | below(1 << 20)); bits.setUint32(4, next()); return bits.getFloat64(0); },
    () => +(digits(1 + below(17)) + "e-" + below(22)),
    () => nudge(+("1" + digits(below(15)) + "5e-" + below(20))),
    () => nudge(+("1e" + (below(26) - 8))),
    () => nudge(twoTo(below(80) - 25)),
    () => +("9".repeat(1 + below(17)) + below(10) + "e-" + below(22)),
    () => next() * twoTo(below(50) - 30),
    () => below(100000) / (1 + below(1000)),
  ];
  const show = ${show};
  return Array.from({ length: 2000 }, () => {
    const number = kinds[below(kinds.length)]() * (below(4) ? 1 : -1);
    return show(number, below);
  }).join(" ");
}`;

test.each([
  "(number) => String(number)",
  "(number, below) => number.toFixed(below(18))",
  "(number, below) => number.toPrecision(1 + below(18))",
  "(number, below) => number.toExponential(below(18))",
  "(number, below) => number.toString(2 + below(35))",
  "(number, below) => JSON.parse(number.toPrecision(1 + below(21))).toString(2)",
  "(number, below) => Number(number.toPrecision(1 + below(21))).toString(2)",
  "(number, below) => parseFloat(number.toFixed(below(21)) + 'px').toString(2)",
])("%s", (show) => agreesWithNode(overNumbers(show), [fc.noShrink(fc.noBias(fc.integer()))], { numRuns }));
