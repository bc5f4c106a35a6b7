import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const dist = join(import.meta.dirname, "../dist");
const notices = readFileSync(join(dist, "THIRD_PARTY_NOTICES.txt"), "utf8");

test("each npm package in the bundles has a notice", () => {
  // esbuild starts each file of a bundle with its path.
  const names = readdirSync(dist, { recursive: true })
    .filter((file) => /\.c?js$/.test(file))
    .flatMap((file) => [
      ...readFileSync(join(dist, file), "utf8").matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm),
    ])
    .map(([, name]) => name);
  expect(names).toContain("@eslint-community/regexpp");
  expect([...new Set(names)].filter((name) => !notices.includes(`\n${name} `))).toEqual([]);
});

test.each(["readable-stream", "base64-js", "Jean-loup Gailly", "UNICODE LICENSE V3"])(
  "what generated files hold has one too: %s",
  (text) => expect(notices).toContain(text),
);
