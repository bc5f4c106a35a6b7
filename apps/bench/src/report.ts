import Table from "cli-table3";
import { geometricMean } from "./statistics.ts";

export type Outcome = { milliseconds: number } | { error: string };

/** Outcomes by benchmark, then by engine. An engine that cannot run a benchmark has none. */
export type Outcomes = Record<string, Record<string, Outcome>>;

export interface Report {
  suite: string;
  /** The engine that every speed is a multiple of: the first that took part. */
  baseline: string;
  outcomes: Outcomes;
  speeds: Record<string, Record<string, number | undefined>>;
  /** Of the benchmarks that both it and the baseline can run. Absent for an engine that failed any. */
  geometricMeans: Record<string, number | undefined>;
}

function timeOf(outcome: Outcome | undefined): number | undefined {
  return outcome && "milliseconds" in outcome ? outcome.milliseconds : undefined;
}

export function summarize(suite: string, outcomes: Outcomes): Report {
  const engines = [...new Set(Object.values(outcomes).flatMap((row) => Object.keys(row)))];
  const report: Report = { suite, baseline: engines[0] ?? "", outcomes, speeds: {}, geometricMeans: {} };
  for (const [benchmark, row] of Object.entries(outcomes)) {
    const baseline = timeOf(row[report.baseline]);
    report.speeds[benchmark] = Object.fromEntries(
      engines.map((engine) => {
        const time = timeOf(row[engine]);
        return [engine, baseline && time && baseline / time];
      }),
    );
  }
  for (const engine of engines) {
    const speeds = Object.values(report.speeds).flatMap((row) => row[engine] ?? []);
    const hasFailed = Object.values(outcomes).some((row) => row[engine] && "error" in row[engine]);
    report.geometricMeans[engine] = hasFailed ? undefined : geometricMean(speeds);
  }
  return report;
}

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatSpeed(speed: number | undefined): string {
  return speed === undefined ? "-" : `${threeDigits.format(speed)}×`;
}

export function formatOutcome(outcome: Outcome | undefined): string {
  if (!outcome) return "-";
  return "error" in outcome ? "FAILED" : `${threeDigits.format(outcome.milliseconds)} ms`;
}

export function formatReport({ suite, baseline, outcomes, speeds, geometricMeans }: Report): string {
  const engines = Object.keys(geometricMeans);
  const table = new Table({ head: [suite, ...engines], style: { head: [], border: [], compact: true } });
  for (const [benchmark, row] of Object.entries(outcomes)) {
    const cells = engines.map((engine) => {
      const speed = speeds[benchmark]![engine];
      return engine === baseline || speed === undefined ? formatOutcome(row[engine]) : formatSpeed(speed);
    });
    table.push([benchmark, ...cells]);
  }
  table.push(["geometric mean", ...engines.map((engine) => formatSpeed(geometricMeans[engine]))]);
  return table.toString();
}
