/** https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch */
import { foldingRuns, uppercaseRuns } from "../../generated/unicode.ts";
import { unpack } from "./packing.ts";
import { contains, fromRanges, intersect, type Ranges, rank, toPairs, union } from "./ranges.ts";

interface CaseTable {
  /** Every code point that has an equivalent, ascending. */
  readonly cased: number[];
  /** The equivalents of each of them, itself included, with the canonical one first. */
  readonly equivalents: Map<number, number[]>;
}

const tables = new Map<boolean, CaseTable>();

/** Canonicalize as runs of four numbers: first, last, stride, and what to add. */
export function canonicalRuns(unicode: boolean): number[] {
  return unpack(unicode ? foldingRuns : uppercaseRuns, 4);
}

function tableFor(unicode: boolean): CaseTable {
  let table = tables.get(unicode);
  if (table) return table;
  const runs = canonicalRuns(unicode);
  const equivalents = new Map<number, number[]>();
  for (let at = 0; at < runs.length; at += 4) {
    for (let point = runs[at]; point <= runs[at + 1]; point += runs[at + 2]) {
      const canonical = point + runs[at + 3];
      const members = equivalents.get(canonical) ?? [canonical];
      members.push(point);
      equivalents.set(canonical, members).set(point, members);
    }
  }
  table = { cased: [...Int32Array.from(equivalents.keys()).sort()], equivalents };
  tables.set(unicode, table);
  return table;
}

export function simpleCaseFold(point: number): number {
  return tableFor(true).equivalents.get(point)?.[0] ?? point;
}

const UPPER: Ranges = [0x41, 0x5b];
const LOWER: Ranges = [0x61, 0x7b];

/** Adds every code point that equals a member when case is ignored. `charge` is told of the work. */
export function closeOverCase(set: Ranges, unicode: boolean, charge: (steps: number) => void): Ranges {
  if (!unicode && !(set[set.length - 1] > 0x80)) {
    const lowered = intersect(set, UPPER).map((bound) => bound + 0x20);
    const raised = intersect(set, LOWER).map((bound) => bound - 0x20);
    return union(set, raised.concat(lowered));
  }
  const { cased, equivalents } = tableFor(unicode);
  const added: [number, number][] = [];
  for (const [start, end] of toPairs(set)) {
    const first = rank(cased, start - 1);
    const last = rank(cased, end - 1);
    charge(last - first + 1);
    for (let at = first; at < last; at++) {
      for (const other of equivalents.get(cased[at])!) {
        if ((other < start || other >= end) && !contains(set, other)) added.push([other, other + 1]);
      }
    }
  }
  return union(set, fromRanges(added));
}
