import type { SwitchStatement } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Kind, type Scope } from "../scopes/scope.ts";
import { constantOf } from "./constants.ts";
import { Control, ControlKind } from "./control.ts";
import { withDisposal } from "./disposal.ts";
import { type Emitter, isSmallInteger } from "./emitter.ts";
import { enterScope } from "./environments.ts";
import { emitValue, operandDuring } from "./expressions.ts";
import { emitStatements } from "./statements.ts";

const MIN_TABLE_CASES = 4;
const MAX_TABLE_ENTRIES_PER_CASE = 10;
const MAX_TABLE_ENTRIES = 0xffff;

/** A jump table, with the entry of each clause. A default or a repeated value has none. */
interface Table {
  readonly first: number;
  readonly length: number;
  readonly entries: readonly (number | undefined)[];
}

function planTable(out: Emitter, { cases }: SwitchStatement): Table | null {
  if (cases.length < MIN_TABLE_CASES) return null;
  const seen = new Set<number>();
  const values: (number | undefined)[] = [];
  let first = Number.POSITIVE_INFINITY;
  let last = Number.NEGATIVE_INFINITY;
  for (const { test } of cases) {
    const value = test === null ? null : constantOf(out, test);
    if (test !== null && !isSmallInteger(value)) return null;
    if (typeof value !== "number" || seen.has(value)) {
      values.push(undefined);
      continue;
    }
    seen.add(value);
    values.push(value);
    first = Math.min(first, value);
    last = Math.max(last, value);
  }
  const length = last - first + 1;
  if (length > Math.min(MAX_TABLE_ENTRIES, seen.size * MAX_TABLE_ENTRIES_PER_CASE)) return null;
  return { first, length, entries: values.map((value) => (value === undefined ? undefined : value - first)) };
}

export function emitSwitch(out: Emitter, node: SwitchStatement): void {
  const { cases } = node;
  const scope = out.unit.analysis.scopes.get(node);
  const subject = operandDuring(
    out,
    node.discriminant,
    node.discriminant.end,
    cases.findLast(({ test }) => test)?.test?.end ?? 0,
  );
  enterScope(out, scope);
  const exit = new Control(out, ControlKind.Break);
  withDisposal(out, scope, node.start, () => emitClauses(out, node, subject, scope));
  exit.close(out);
}

function emitClauses(out: Emitter, node: SwitchStatement, subject: number, scope: Scope | undefined): void {
  const { cases } = node;
  const labels = cases.map(() => new Label());
  const end = new Label();
  const table = planTable(out, node);
  let tableOffset = -1;
  if (table) {
    out.load(subject);
    tableOffset = out.openSwitch(table.first, table.length);
  }
  for (const [index, { test }] of cases.entries()) {
    // The table only takes small integers, which -0 is not.
    if (test === null || (table && table.entries[index] !== -table.first)) continue;
    emitValue(out, test);
    out.emit(Op.TestStrictEqual, subject);
    out.jump(Op.JumpIfTruthy, labels[index]);
  }
  out.jump(Op.Jump, labels[cases.findIndex(({ test }) => test === null)] ?? end);

  const lexicals = scope ? [...scope.variables.values()].filter(({ kind }) => kind !== Kind.BlockFunction) : [];
  let initialized = 0;
  for (const [index, { consequent }] of cases.entries()) {
    const entry = table?.entries[index];
    if (entry !== undefined) out.bindCase(tableOffset, entry);
    out.bind(labels[index]);
    emitStatements(out, consequent);
    // The next clause may be entered without this one's declarations having run.
    for (; lexicals[initialized]?.ready; initialized++) lexicals[initialized].ready = false;
  }
  out.bind(end);
}
