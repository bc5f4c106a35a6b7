/** What value numbering knows of the heap at one place. */

import { isConstant, type Node } from "../hir/graph.ts";
import { Area, type Field, fieldOfShapes, SHAPE } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";

interface Entry {
  readonly object: Node;
  readonly index: Node | null;
  readonly byteOffset: Node | null;
  readonly field: Field;
  /** What the field holds. */
  readonly value: Node | null;
  /** Instead of a value: the shapes that the object may have. */
  readonly shapes: readonly number[] | null;
}

/** Forgetting the oldest keeps each step's cost bounded. */
const MAX_ENTRIES = 48;
const MAX_FIELDS_OF_ALLOCATION = 12;
/** Any other storage loses bits, so what was stored is not what a load gives. */
const EXACT = new Set(["tagged", "double", "mixed", "count", "i32", "f64"]);

function mayAlias(one: Node, other: Node): boolean {
  if (one === other) return true;
  const newer = one.id > other.id ? one : other;
  const older = newer === one ? other : one;
  if (older.op === Op.Allocate) return newer.op !== Op.Allocate && !isConstant(newer);
  // A phi may have been made before the allocation that flows into it.
  if (newer.op === Op.Allocate) return older.op === Op.Phi;
  return !isConstant(one) || !isConstant(other);
}

function samePlace(one: Entry, other: Entry): boolean {
  return (
    one.object === other.object &&
    one.field.offset === other.field.offset &&
    one.index === other.index &&
    one.byteOffset === other.byteOffset &&
    one.field.storage === other.field.storage &&
    one.field.isBigEndian === other.field.isBigEndian &&
    (one.shapes === null) === (other.shapes === null)
  );
}

function placeOf({ inputs, field }: Node, count: number, value: Node): Entry {
  const index = count > 1 ? inputs[1] : null;
  return { object: inputs[0], index, byteOffset: count > 2 ? inputs[2] : null, field, value, shapes: null };
}

export class KnownMemory {
  constructor(private entries: Entry[] = []) {}

  copy(): KnownMemory {
    return new KnownMemory(this.entries.slice());
  }

  /** Keeps only what another path knows too. */
  meet({ entries: others }: KnownMemory): void {
    const kept: Entry[] = [];
    for (const entry of this.entries) {
      const other = others.includes(entry) ? entry : others.find((each) => samePlace(each, entry));
      if (other === undefined || other.value !== entry.value) continue;
      const same = other === entry || entry.shapes === null;
      kept.push(same ? entry : { ...entry, shapes: [...new Set([...entry.shapes, ...other.shapes!])] });
    }
    this.entries = kept;
  }

  forget(areas: number): void {
    if (areas === 0 || this.entries.length === 0) return;
    this.entries = this.entries.filter(({ field }) => (field.area & areas) === 0 || field.constant);
  }

  /** An earlier value of the same place, or else the load itself, which is then known. */
  load(node: Node): Node {
    const place = placeOf(node, node.inputs.length, node);
    const { entries } = this;
    for (let index = entries.length - 1; index >= 0; index--) {
      if (samePlace(entries[index], place)) return entries[index].value!;
    }
    this.add(place);
    return node;
  }

  store(node: Node): void {
    const { inputs, field } = node;
    const place = placeOf(node, inputs.length - 1, inputs[inputs.length - 1]);
    if (field === SHAPE) {
      this.changeShape(place.object, place.value!);
      return;
    }
    this.entries = this.entries.filter((entry) => {
      if ((entry.field.area & field.area) === 0) return true;
      // Views of one buffer overlap in any way.
      if (field.area === Area.BufferData) return false;
      if (entry.index === null && place.index === null && entry.field.offset !== field.offset) return true;
      return entry.field.constant ? entry.object !== place.object : !mayAlias(entry.object, place.object);
    });
    if (EXACT.has(field.storage)) this.add(place);
  }

  allocate(object: Node): void {
    const { fields } = object.allocation;
    for (let index = Math.min(fields.length, MAX_FIELDS_OF_ALLOCATION) - 1; index > 0; index--) {
      const field = fields[index];
      if (field.area === 0) continue;
      this.add({ object, index: null, byteOffset: null, field, value: object.inputs[index], shapes: null });
    }
    if (isConstant(object.inputs[0])) this.setShapes(object, [object.inputs[0].value]);
  }

  shapesOf(object: Node): readonly number[] | null {
    const { entries } = this;
    for (let index = entries.length - 1; index >= 0; index--) {
      if (entries[index].object === object && entries[index].shapes !== null) return entries[index].shapes;
    }
    return null;
  }

  setShapes(object: Node, shapes: readonly number[]): void {
    const known = this.entries.findIndex((entry) => entry.object === object && entry.shapes !== null);
    if (known >= 0) this.entries.splice(known, 1);
    // The empty set is for code that cannot run.
    if (shapes.length === 0) return;
    this.add({ object, index: null, byteOffset: null, field: fieldOfShapes(shapes), value: null, shapes });
  }

  /** Another object can be this one only if it may have had the same shape. */
  private changeShape(object: Node, shape: Node): void {
    const before = this.shapesOf(object);
    this.entries = this.entries.filter(({ field, shapes, object: other }) => {
      if (field.area !== Area.Shapes || !mayAlias(other, object)) return true;
      return shapes !== null && before !== null && !shapes.some((each) => before.includes(each));
    });
    if (isConstant(shape)) this.setShapes(object, [shape.value]);
  }

  private add(entry: Entry): void {
    if (this.entries.length >= MAX_ENTRIES) this.entries.splice(0, MAX_ENTRIES >> 2);
    this.entries.push(entry);
  }
}
