import Table from "cli-table3";
import type { Outcomes } from "./expectations.ts";

/** A row for each folder, `depth` levels down, that has failures; the worst first. */
export function folderTable(outcomes: Outcomes, depth: number): string {
  const folders = new Map<string, { failed: number; total: number }>();
  for (const [path, failure] of outcomes) {
    const folder = path.split("/").slice(0, -1).slice(0, depth).join("/");
    const counts = folders.get(folder) ?? { failed: 0, total: 0 };
    counts.total++;
    if (failure !== undefined) counts.failed++;
    folders.set(folder, counts);
  }
  const table = new Table({ head: ["folder", "failed", "of"], style: { head: [], border: [], compact: true } });
  const rows = [...folders]
    .filter(([, { failed }]) => failed > 0)
    .sort((left, right) => right[1].failed - left[1].failed);
  for (const [folder, { failed, total }] of rows) table.push([folder, failed, total]);
  return rows.length > 0 ? table.toString() : "";
}

/** Tests that fail with the same message are listed together, the most common message first. */
export function failureList(paths: readonly string[], outcomes: Outcomes, examples: number): string {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const message = outcomes.get(path)!;
    if (!groups.has(message)) groups.set(message, []);
    groups.get(message)!.push(path);
  }
  return [...groups]
    .sort((left, right) => right[1].length - left[1].length)
    .map(([message, group]) => [`${group.length} x ${message}`, ...group.slice(0, examples)].join("\n    "))
    .join("\n");
}

export function summary(outcomes: Outcomes, seconds: number): string {
  const passed = [...outcomes.values()].filter((failure) => failure === undefined).length;
  const percent = (Math.floor((passed / outcomes.size) * 10_000) / 100).toFixed(2);
  return `${passed} of ${outcomes.size} passed (${percent}%) in ${seconds.toFixed(0)} s`;
}
