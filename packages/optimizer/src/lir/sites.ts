/** Writes down, for each site, how the frame's slots become the interpreter's frames. */

import { type FrameDescription, type ObjectDescription, place, SiteTable } from "@flatplane/interpreter";
import { FieldForm, MAX_PLACE_INDEX, Place, UNDEFINED } from "@flatplane/layout";
import { type FrameState, isConstant, type Node } from "../hir/graph.ts";
import type { Storage } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import type { Representation } from "../hir/types.ts";
import type { Pool } from "../pool.ts";
import type { Lir, Site } from "./lir.ts";

const PLACES: Partial<Record<Representation, number>> = {
  tagged: Place.Tagged,
  int32: Place.Int32,
  uint32: Place.Uint32,
  float64: Place.Float64,
  bit: Place.Bit,
};

const FORMS: Partial<Record<Storage, number>> = {
  count: FieldForm.Word,
  f64: FieldForm.Double,
  double: FieldForm.OwnBox,
};

function describeSite(table: SiteTable, { slots }: Lir, pool: Pool, { state, live, awaitsResult }: Site): number {
  const objects: ObjectDescription[] = [];
  const made = new Map<Node, number>();

  function placeOf(value: Node, destination: number): number {
    if (isConstant(value)) return place(Place.Pool, pool.add(pool.valueOf(value)), destination);
    if (value.block !== null) return place(PLACES[value.representation]!, slots[value.id], destination);
    if (!made.has(value)) {
      const { bytes, fields } = value.allocation;
      const places = state
        .objects!.get(value)!
        .map((field, at) => placeOf(field, FORMS[fields[at].storage] ?? FieldForm.Value));
      made.set(value, objects.push({ bytes, places }) - 1);
    }
    return place(Place.Object, made.get(value)!, destination);
  }

  const frames: FrameDescription[] = [];
  let catches = false;
  for (let frame: FrameState | null = state; frame !== null; frame = frame.parent) {
    const { activation, registers, values } = frame;
    const places: number[] = [];
    for (let index = 0; index < values.length; index++) {
      const isUndefined = values[index].op === Op.Constant && values[index].value === UNDEFINED;
      if (!isUndefined) places.push(placeOf(values[index], registers[index]));
    }
    const { feedback, argumentCount } = activation;
    pool.add(feedback);
    frames.unshift({ feedback, resume: frame.offset, current: frame.current, argumentCount, places });
    catches ||= frame.catches;
  }
  return table.add({ catches, awaitsResult, roots: live ?? [], objects, frames });
}

/** Gives each site its number. Null if the pool is too large for a site to name all of it. */
export function describeSites(lir: Lir, pool: Pool): SiteTable | null {
  const table = new SiteTable();
  for (const site of lir.sites) site.number = describeSite(table, lir, pool, site);
  return pool.values.length > MAX_PLACE_INDEX ? null : table;
}
