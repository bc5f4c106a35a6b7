import { expect, test } from "vitest";
import { evaluate, Isolate } from "../../src/index.ts";

test.each(["new (class {})(...list)", "Reflect.construct(class {}, list)", "new (class extends Object {})(...list)"])(
  "%s with more arguments than the stack holds is a RangeError",
  (call) => {
    expect(evaluate(`const list = Array(2e6).fill(0); try { ${call} } catch (error) { error.name }`)).toBe(
      "RangeError",
    );
  },
);

test("a function whose source would be longer than any string is a RangeError", () => {
  const context = new Isolate({ limits: { memoryMb: Infinity } }).createContext();
  const source =
    "let s = ' '; for (let i = 0; i < 28; i++) s += s; try { Function(s, s) } catch (error) { error.name }";
  expect(context.evalSync(source)).toBe("RangeError");
});
