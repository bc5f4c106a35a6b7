import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { agreesWithNode, context, run } from "./oracle.ts";

const HOUR = 3_600_000;
/** Around the changes of clocks in 2023, north and south. */
const nearChange = fc
  .tuple(fc.constantFrom("2023-03-12", "2023-04-02", "2023-10-01", "2023-11-05"), fc.integer({ min: -48, max: 48 }))
  .map(([day, halves]) => Date.parse(day) + (halves * HOUR) / 2);
const time = fc.oneof(fc.date().map(Number), fc.integer({ min: -5e12, max: 5e12 }), nearChange);
const part = fc.oneof(
  fc.integer({ min: -70, max: 70 }),
  fc.integer({ min: 1800, max: 2100 }),
  fc.constantFrom(NaN, 1.5),
);
const parts = fc.array(part, { maxLength: 8 });
const methods = (prefix) =>
  fc.constantFrom(...Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith(prefix)));

const originalZone = process.env.TZ;
afterAll(() => {
  if (originalZone === undefined) delete process.env.TZ;
  else process.env.TZ = originalZone;
});

describe.each(["UTC", "America/New_York", "Australia/Lord_Howe"])("in %s", (zone) => {
  const check = (source, inputs) => {
    process.env.TZ = zone;
    agreesWithNode(source, inputs, { numRuns: 1000 });
  };

  test("getters", () => check("(time, name) => new Date(time)[name]()", [time, methods("get")]));
  test("text", () => check("(time, name) => new Date(time)[name]()", [time, methods("to")]));
  test("setters", () => check("(time, name, parts) => new Date(time)[name](...parts)", [time, methods("set"), parts]));
  test("constructors", () => check("(parts) => [+new Date(2000, ...parts), Date.UTC(...parts)]", [parts]));
  test("ISO text with any precision and zone", () => {
    const zone = fc.constantFrom("", "Z", "+05:30", "-00:00", "-23:59", "+24:00", "+0530", "z", " ");
    const source = "(time, length, zone) => Date.parse(new Date(time).toISOString().slice(0, length) + zone)";
    check(source, [time, fc.constantFrom(7, 10, 13, 16, 19, 21, 23), zone]);
  });
  test("skipped and repeated local times", () => {
    const source =
      "(time) => { const d = new Date(time); return +new Date(2023, d.getUTCMonth(), d.getUTCDate(), d.getUTCHours(), d.getUTCMinutes()); }";
    check(source, [nearChange]);
  });
});

test("a summer time of one week, just after the host has changed its zone", () => {
  const source = "Array.from({ length: 60 }, (_, day) => new Date(Date.UTC(2000, 8, day)).getTimezoneOffset())";
  for (const zone of ["UTC", "America/Recife"]) {
    process.env.TZ = zone;
    expect(context.evalSync(source)).toEqual(new Function(`return ${source}`)());
  }
});

test("a date converts by its own methods once they are changed", () => {
  const source = `const date = new Date(5), seen = [date - 0];
    date.valueOf = () => 6; seen.push(date - 0, new Date(5) - 0);
    Date.prototype.valueOf = () => 7; seen.push(new Date(5) - 0); seen`;
  expect(run(source)).toEqual([5, 6, 5, 7]);
});
