import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadBuiltIn } from "@flatplane/event-loop/node";

export const HISTORY_LINES = 1000;

/** An empty FLATPLANE_HISTORY keeps none. */
const file = (): string =>
  process.env.FLATPLANE_HISTORY ?? join(loadBuiltIn("node:os").homedir(), ".flatplane_history");

/** Newest first. */
export function readHistory(): string[] {
  try {
    return readFileSync(file(), "utf8").split("\n").filter(Boolean).slice(-HISTORY_LINES).reverse();
  } catch {
    return [];
  }
}

/** Appends, so that two sessions keep each other's lines. */
export function remember(line: string): void {
  try {
    if (line.trim() !== "") appendFileSync(file(), `${line}\n`, { mode: 0o600 });
  } catch {
    // The REPL works without a history.
  }
}
