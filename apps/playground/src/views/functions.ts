import type { FunctionReport } from "flatplane";
import { labelOf, type Recording } from "../engine/recording.ts";

/** The script and every function in it, in the order of the source. */
export function functionsOf({ script }: Recording): FunctionReport[] {
  const within = (report: FunctionReport): FunctionReport[] =>
    report.functions.flatMap((each) => [each, ...within(each)]);
  if (!script) return [];
  const inner = within(script).sort((left, right) => left.line - right.line || left.column - right.column);
  return [...inner, script].map((each) => ({ ...each, name: labelOf(each.name, each) }));
}
