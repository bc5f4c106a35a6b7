import { expect, test } from "vitest";
import { parse } from "../src/index.ts";

/** "Aa" and "BB" have one hash, and so have all words of so many such pairs. */
const colliding = Array.from({ length: 1024 }, (_, bits) =>
  Array.from({ length: 10 }, (_, bit) => ((bits >> bit) & 1 ? "Aa" : "BB")).join(""),
);
const many = Array.from({ length: 40_000 }, (_, index) => `v${index.toString(36)}_`);

test.each([
  ["collide", colliding],
  ["outgrow the table", [...colliding, ...many]],
])("names that %s stay apart, and each is found again", (_, names) => {
  const source = `let ${names.join()};`;
  expect(parse(source).body[0].declarations.map(({ id }) => id.name)).toEqual(names);
  for (const name of [names[0], names[7], names[8], names[1000], names.at(-1)])
    expect(() => parse(`${source} var ${name}`)).toThrow(`'${name}' has already been declared`);
});

test("a word with a keyword's hash is no keyword, and an escape spells the same name", () => {
  expect(parse("let jG").body[0].declarations[0].id.name).toBe("jG");
  expect(() => parse("let abc, \\u0061bc")).toThrow("'abc' has already been declared");
});
