import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runScript } from "../../examples/run-script.ts";

const CASES = join(import.meta.dirname, "../../apps/cli/test/cases");

export function testContract(contract) {
  describe("the contract", () => {
    for (const [name, check] of Object.entries(contract)) test(name, check);
  });
}

/** The command line's programs, but for the slow ones. Both arguments make new options for each. */
export function testCases(engine, runtime = () => ({})) {
  const files = readdirSync(CASES).filter((file) => file.endsWith(".js") && !file.startsWith("slow-"));
  test.each(files)("runs %s", async (file) => {
    let printed = "";
    const output = {
      write(_fd, text) {
        printed += text;
      },
    };
    const context = await runScript(join(CASES, file), engine(), { ...runtime(), output });
    context.isolate.dispose();
    expect(printed).toBe(readFileSync(join(CASES, file.replace(/js$/, "out")), "utf8"));
  });
}
