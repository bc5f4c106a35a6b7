/** Reads and writes a property whose name is known, for the shapes that its object is expected to have. */

import type { FieldAccess, PropertyAccess } from "@flatplane/interpreter";
import {
  Access,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  Location,
  POINTER_BIAS,
  Representation,
  ShapeFlag,
  type Value,
} from "@flatplane/layout";
import type { Node } from "../hir/graph.ts";
import { Area, areaOfProperty, type Field, field, kernelFunction, SHAPE, type Storage } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import { ANY, BOXED_NUMBER, Kind, NUMBER, POINTER, STRING, typeOfShape, within } from "../hir/types.ts";
import type { Builder, Case } from "./builder.ts";
import { callValue } from "./calls.ts";
import { ARRAY_LENGTH, CELL_VALUE, FUNCTION_PROTOTYPE, PROPERTIES, STRING_LENGTH } from "./fields.ts";
import { typedLength } from "./typed-arrays.ts";

const RESERVE_LOCATION = kernelFunction("reserveLocation", "ti>-", { writes: Area.PropertyStores });

const GUEST_VALUE = ANY & ~(Kind.Hole | Kind.Internal);

const BY_REPRESENTATION: Record<number, readonly [Storage, number]> = {
  [Representation.Smi]: ["tagged", Kind.Smi],
  [Representation.Double]: ["double", NUMBER],
  [Representation.HeapObject]: ["tagged", POINTER & ~Kind.Hole],
  [Representation.Tagged]: ["tagged", ANY & ~Kind.Hole],
  [Representation.Mixed]: ["mixed", GUEST_VALUE],
};

/** Shapes for which an access does the same. */
interface Group {
  readonly shapes: Value[];
  readonly access: PropertyAccess;
}

export function fieldOf({ location, representation, constant }: FieldAccess, name: string): Field {
  const offset = (location & Location.Offset) + POINTER_BIAS;
  const [storage, type] = BY_REPRESENTATION[representation];
  return { ...field(name, offset, areaOfProperty(offset >> 2), storage, type), constant };
}

/** The value as the field holds it. */
export function fitTo(b: Builder, { representation }: FieldAccess, value: Node): Node {
  b.variant += representation;
  if (representation === Representation.Smi) return b.exactly(value, Kind.Smi);
  if (representation === Representation.Double) return b.float64(value);
  return representation === Representation.HeapObject ? b.checkType(value, POINTER) : value;
}

/** What is known of the object itself says more than the site's feedback, which all callers share. */
export function expectedShapes(b: Builder, object: Node, seen: readonly Value[] | null): readonly Value[] | null {
  const { doubt } = b;
  if (doubt > 0) return doubt === 1 ? seen : null;
  if (within(object.type, STRING)) return [LAST_STRING_SHAPE];
  const isObject = object.op === Op.Constant && object.type === Kind.Receiver;
  const known = isObject ? [b.broker.shapeOf(object.value as Value)] : b.hintFor(object);
  if (known === null || seen === null) return known ?? seen;
  const both = known.filter((shape) => seen.includes(shape));
  if (both.length > 0) return both;
  return b.scope.isLibrary || b.scope.caller !== null ? known : seen;
}

const isAlike = (one: PropertyAccess, other: PropertyAccess): boolean =>
  Object.entries(one).every(([key, value]) => other[key as keyof PropertyAccess] === value);

function groupShapes(b: Builder, shapes: readonly Value[] | null, name: Value, kind: number): Group[] | null {
  if (shapes === null || shapes.length === 0) return null;
  const groups: Group[] = [];
  for (const shape of shapes) {
    const isPrimitive = shape <= LAST_FIXED_SHAPE;
    const access = isPrimitive && kind !== Access.Get ? null : b.broker.access(shape, name, kind);
    if (access === null) return null;
    const group = groups.find((each) => each.shapes[0] > LAST_FIXED_SHAPE && isAlike(each.access, access));
    if (group === undefined || isPrimitive) groups.push({ shapes: [shape], access });
    else group.shapes.push(shape);
    b.variant += shape;
  }
  return groups;
}

/** A unique shape stays with its object, and so does a field that never changes. */
function needsNoCheck(b: Builder, object: Node, { shapes, access }: Group): boolean {
  if (object.op !== Op.Constant || shapes.length > 1 || shapes[0] !== b.broker.shapeOf(object.value as Value)) {
    return false;
  }
  if (access.kind === "field") return access.constant && access.transition === null;
  return (b.broker.flagsOfShape(shapes[0]) & ShapeFlag.Unique) !== 0;
}

function caseOf(b: Builder, object: Node, group: Group, run: (group: Group) => Node | null): Case {
  const { shapes } = group;
  if (needsNoCheck(b, object, group)) return { test: () => b.boolean(true), run: () => run(group) };
  if (shapes[0] <= LAST_FIXED_SHAPE) {
    const type = typeOfShape(shapes[0]) === BOXED_NUMBER ? NUMBER : typeOfShape(shapes[0]);
    return { test: () => b.is(object, type), guard: () => b.checkType(object, type), run: () => run(group) };
  }
  return {
    test: () => b.hasShape(object, shapes),
    guard: () => b.checkShapes(object, shapes),
    run() {
      b.hint(object, shapes);
      return run(group);
    },
  };
}

function forGroups(b: Builder, object: Node, groups: Group[], run: (group: Group) => Node | null): Node | null {
  const result = b.dispatch(groups.map((group) => caseOf(b, object, group, run)));
  if (result !== null && groups.length > 1 && groups.every(({ shapes }) => shapes[0] > LAST_FIXED_SHAPE)) {
    const after = ({ shapes, access }: Group): Value[] =>
      access.kind === "field" && access.transition !== null ? [access.transition] : shapes;
    b.hint(object, groups.flatMap(after));
  }
  return result;
}

const holderOf = (b: Builder, object: Node, { location }: FieldAccess): Node =>
  location & Location.OutOfLine ? b.load(PROPERTIES, object) : object;

const callAccessor = (b: Builder, callee: Value, receiver: Node, values: Node[]): Node | null =>
  callValue(b, { callee: b.constant(callee), newTarget: b.graph.undefined, receiver, values });

/** A field that has had a box of its own mostly still holds a number, which then need not be boxed anew. */
function readField(b: Builder, from: Field, holder: Node): Node {
  if (from.storage !== "mixed" || b.failed("type")) return b.load(from, holder);
  return b.float64(b.load({ ...from, storage: "boxed" }, holder));
}

function read(b: Builder, object: Node, receiver: Node, name: Value, group: Group): Node | null {
  const { access } = group;
  const { broker } = b;
  switch (access.kind) {
    case "field":
      if (access.constant && needsNoCheck(b, object, group)) {
        return b.constant(broker.readField(object.value as Value, access));
      }
      return readField(b, fieldOf(access, b.nameOf(name)), holderOf(b, object, access));
    case "cell": {
      const constant = broker.readCell(access.cell)?.constant ?? null;
      return constant === null ? b.load(CELL_VALUE, b.constant(access.cell)) : b.constant(constant);
    }
    case "accessor":
      return callAccessor(b, access.callee, receiver, []);
    case "arrayLength":
      return b.failed("type") ? b.load(ARRAY_LENGTH, object) : b.exactly(b.load(ARRAY_LENGTH, object), Kind.Smi);
    case "stringLength":
      return b.load(STRING_LENGTH, object);
    case "typedLength":
      return typedLength(b, object);
    case "prototype":
      return b.checkType(b.load(FUNCTION_PROTOTYPE, object), ANY & ~Kind.Hole, "hole");
    default:
      return b.graph.undefined;
  }
}

/** Undefined if only the general operation will do. `receiver` is a getter's `this`. */
export function loadNamed(
  b: Builder,
  object: Node,
  name: Value,
  shapes: readonly Value[] | null,
  receiver: Node = object,
): Node | null | undefined {
  const groups = groupShapes(b, shapes, name, Access.Get);
  if (groups === null || (receiver !== object && groups.some(({ access }) => access.kind === "typedLength"))) return;
  const methods = new Map<Node, Value[]>();
  const firstNew = b.graph.nodeCount;
  const result = forGroups(b, object, groups, (group) => {
    const value = read(b, object, receiver, name, group);
    if (value?.op === Op.Constant) methods.set(value, [...(methods.get(value) ?? []), ...group.shapes]);
    return value;
  });
  // A getter may give an older phi, of a loop whose back edge has yet to add its input.
  if (result?.op === Op.Phi && result.id >= firstNew) b.methods.set(result, { receiver: object, shapes: methods });
  return result;
}

function writeField(b: Builder, object: Node, name: Value, access: FieldAccess, value: Node): void {
  const fitted = fitTo(b, access, value);
  const { transition, location } = access;
  if (transition !== null && location & Location.OutOfLine) b.kernel(RESERVE_LOCATION, object, b.number(location));
  const isDouble = access.representation === Representation.Mixed && value.representation === "float64";
  const to = fieldOf(isDouble ? { ...access, representation: Representation.Double } : access, b.nameOf(name));
  b.store(to, holderOf(b, object, access), fitted);
  if (transition === null) return;
  b.store(SHAPE, object, b.constant(transition));
  b.hint(object, [transition]);
}

/** `kind` is Access.Set or Access.Define. Undefined if only the general operation will do. */
export function storeNamed(
  b: Builder,
  object: Node,
  name: Value,
  value: Node,
  shapes: readonly Value[] | null,
  kind: number,
): Node | null | undefined {
  const groups = groupShapes(b, shapes, name, kind);
  if (groups === null) return;
  if (groups.some(({ access }) => access.kind === "cell" && !b.broker.readCell(access.cell)?.writable)) return;
  return forGroups(b, object, groups, ({ access }) => {
    if (access.kind === "accessor") return callAccessor(b, access.callee, object, [value]) && value;
    if (access.kind === "cell") b.store(CELL_VALUE, b.constant(access.cell), value);
    else writeField(b, object, name, access as FieldAccess, value);
    return value;
  });
}

/** Whether the object has the name. Undefined if only the general operation will do. */
export function hasNamed(
  b: Builder,
  object: Node,
  name: Value,
  shapes: readonly Value[] | null,
): Node | null | undefined {
  const groups = groupShapes(b, shapes, name, Access.Has);
  if (groups === null) return;
  return forGroups(b, object, groups, ({ access }) => b.boolean(access.kind === "present"));
}
