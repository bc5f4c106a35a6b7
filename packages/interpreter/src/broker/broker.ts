import {
  Access,
  Accessor,
  Assumption,
  Attribute,
  Executable,
  Feedback,
  type Field,
  FixedArray,
  FunctionInfo,
  Handler,
  HandlerKind,
  HeapNumber,
  HOLE,
  JSObject,
  Location,
  MEGAMORPHIC,
  type MemoryView,
  POINTER_BIAS,
  PropertyCell,
  Realm,
  Roots,
  Shape,
  STATIC_END,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { KernelSignature, Linkage, TierHost } from "../tier.ts";
import { FunctionView } from "./functions.ts";
import type { FieldAccess, PropertyAccess } from "./properties.ts";

/** The types whose objects never move. */
const FIXED_TYPES = new Set([
  Type.InternedLatin1,
  Type.InternedUtf16,
  Type.Symbol,
  Type.Shape,
  Type.Assumption,
  Type.PropertyCell,
  Type.FunctionInfo,
  Type.Executable,
  Type.Feedback,
  Type.Realm,
]);

const SIMPLE_HANDLERS: Partial<Record<number, PropertyAccess>> = {
  [HandlerKind.Absent]: { kind: "absent" },
  [HandlerKind.Present]: { kind: "present" },
  [HandlerKind.StringLength]: { kind: "stringLength" },
  [HandlerKind.TypedArrayLength]: { kind: "typedLength" },
  [HandlerKind.FunctionPrototype]: { kind: "prototype" },
};

/**
 * One compilation's window on the heap. It changes nothing that a guest can see, and notes each Assumption that an
 * answer rests on. Its Values are good until the next safepoint.
 */
export class Broker {
  readonly assumptions = new Set<Value>();
  /** Is told of each Assumption whenever it is relied on. */
  onRely: ((assumption: Value) => void) | undefined;
  readonly linkage: Linkage;
  private readonly host: TierHost;
  private readonly view: MemoryView;
  private readonly functions = new Map<Value, FunctionView>();

  constructor(
    host: TierHost,
    readonly realm: Value,
  ) {
    this.host = host;
    this.view = host.view;
    this.linkage = host.linkage;
  }

  /** For a field that never changes, or whose value is only a hint. */
  load(object: Value, field: Field, index = 0): Value {
    return this.view.load(object, field, index);
  }

  /** The items of a FixedArray, or the first few. */
  items(array: Value, limit: number = Number.POSITIVE_INFINITY): Value[] {
    const length = Math.min(this.view.load32(array, FixedArray.length), limit);
    return Array.from({ length }, (_, index) => this.load(array, FixedArray.TAIL, index));
  }

  /** A register of a frame that is on the stack. */
  registerOf(frame: number, offset: number): Value {
    return this.view.loadAt(frame + offset);
  }

  /** The instance type, or -1 for a small integer. */
  typeOf(value: Value): number {
    return this.view.typeOf(value);
  }

  shapeOf(object: Value): Value {
    return this.view.shapeOf(object);
  }

  numberOf(value: Value): number {
    return value & 1 ? this.view.loadF64(value, HeapNumber.value) : value >> 1;
  }

  box(number: number): Value {
    return this.host.kernel.toF64Value(number);
  }

  isFixed(pointer: Value): boolean {
    return pointer < STATIC_END || FIXED_TYPES.has(this.typeOf(pointer));
  }

  /** For a reader: of a string, or of a function's name. */
  textOf(string: Value): string {
    return this.typeOf(string) >= 0 && this.typeOf(string) < Type.Symbol ? this.host.readString(string) : "";
  }

  nameOf(executable: Value): string {
    const info = this.load(executable, Executable.info);
    return (
      this.textOf(this.load(info, FunctionInfo.name)) || `(anonymous@${this.view.load32(info, FunctionInfo.start)})`
    );
  }

  /** Takes an Assumption to hold from now on, if it holds now. */
  rely(assumption: Value): boolean {
    const holds = this.view.load32(assumption, Assumption.holds) !== 0;
    if (holds) this.onRely?.(assumption);
    if (holds) this.assumptions.add(assumption);
    return holds;
  }

  /** Working out one answer can widen what an earlier one was about. */
  get isConsistent(): boolean {
    return [...this.assumptions].every((assumption) => this.view.load32(assumption, Assumption.holds) !== 0);
  }

  functionOf(feedback: Value): FunctionView {
    let view = this.functions.get(feedback);
    if (view === undefined) {
      view = new FunctionView(this.view, feedback);
      this.functions.set(feedback, view);
    }
    return view;
  }

  /** Null for one that has never run, or is of another realm. */
  functionOfExecutable(executable: Value): FunctionView | null {
    const feedback = this.load(executable, Executable.feedback);
    return feedback === UNDEFINED || this.load(feedback, Feedback.realm) !== this.realm
      ? null
      : this.functionOf(feedback);
  }

  flagsOf(executable: Value): number {
    return this.view.load32(this.load(executable, Executable.info), FunctionInfo.flags);
  }

  /** The index and the signature of a built-in's fast entry, if it has one that code of this realm may call. */
  entryOf(executable: Value): { index: number; signature: KernelSignature } | null {
    const index = this.view.loadU16(executable, Executable.entry);
    const signature = this.linkage.entries[index];
    return signature && this.load(executable, Executable.realm) === this.realm ? { index, signature } : null;
  }

  /** The shape of the closures that compiled code is about to make, which it does not count. */
  shapeOfClosures(executable: Value): Value {
    this.view.bytes[executable + Executable.closures] = 2;
    return this.kernel.closureShape(executable);
  }

  /** A slot of the library; null if it may yet change. */
  libraryConstant(slot: number): Value | null {
    const value = this.load(this.realm, Realm.TAIL, slot);
    return value === UNDEFINED || this.linkage.mutableSlots.includes(slot) ? null : value;
  }

  typeOfShape(shape: Value): number {
    return this.view.loadU8(shape, Shape.type);
  }

  flagsOfShape(shape: Value): number {
    return this.view.loadU16(shape, Shape.flags);
  }

  /** Its instances keep this size from now on. */
  settleSize(shape: Value): number {
    this.kernel.finishSlackTracking(shape);
    return this.view.loadU16(shape, Shape.instanceSize);
  }

  /** The shapes that a property site has met; null if they were too many. */
  shapesAt(owner: FunctionView, slot: number): Value[] | null {
    const state = owner.word(slot);
    if (state === MEGAMORPHIC) return null;
    if (state === 0) return [];
    if (this.typeOf(state) === Type.Shape) return [state];
    return this.items(state).filter((item, index) => index % 2 === 0 && item !== 0);
  }

  /** `access` is an Access. Null when only the general operation will do. */
  access(shape: Value, name: Value, access: number): PropertyAccess | null {
    const handler = this.kernel.handlerFor(shape, name, access);
    if (handler === 0) return null;
    if ((handler & 1) === 0) {
      const field = this.kernel.findField(shape, name);
      return field === 0 ? { kind: "arrayLength" } : this.describeField(field, null);
    }
    const kind = this.view.load32(handler, Handler.kind);
    const target = this.load(handler, Handler.target);
    let result = SIMPLE_HANDLERS[kind] ?? null;
    if (kind === HandlerKind.Add) result = this.describeField(target, target);
    else if (kind === HandlerKind.Cell) result = { kind: "cell", cell: target };
    else if (kind === HandlerKind.Accessor) {
      const callee = this.load(target, access === Access.Get ? Accessor.getter : Accessor.setter);
      result = callee === UNDEFINED ? null : { kind: "accessor", callee };
    }
    return result !== null && this.rely(this.load(handler, Handler.validity)) ? result : null;
  }

  /** The properties of a shape, in order. */
  fieldsOf(shape: Value): (FieldAccess | null)[] {
    const length = this.view.loadU16(shape, Shape.propertyCount);
    return Array.from({ length }, (_, index) => this.describeField(this.kernel.fieldAt(shape, index), null));
  }

  /** What a constant field of an object holds. A box of the object's own comes as a number of its own. */
  readField(object: Value, { location }: FieldAccess): Value {
    const holder = location & Location.OutOfLine ? this.load(object, JSObject.properties) : object;
    const word = this.view.load32(holder, (location & Location.Offset) + POINTER_BIAS);
    return (word & 3) === 1 ? this.box(this.numberOf((word + 2) as Value)) : (word as Value);
  }

  /** The cell of a global variable, if it has one. */
  globalCell(name: Value): Value | null {
    return this.kernel.findGlobalCell(name) || null;
  }

  /** Null for one that has died, or is not initialized. Otherwise it stays as described. */
  readCell(cell: Value): { constant: Value | null; writable: boolean } | null {
    const value = this.load(cell, PropertyCell.value);
    if (value === HOLE || !this.rely(this.kernel.assumptionOfCell(cell))) return null;
    const attributes = this.view.load32(cell, PropertyCell.attributes);
    const isMutable = (attributes & Attribute.Mutable) !== 0;
    return { constant: isMutable ? null : value, writable: isMutable && (attributes & Attribute.Writable) !== 0 };
  }

  private describeField(field: Value, transition: Value | null): FieldAccess | null {
    const { view } = this;
    const representation = view.loadU8(field, Shape.representation);
    if (representation === 0 || !this.rely(this.kernel.assumptionOfField(field))) return null;
    const constant = (view.loadU8(field, Shape.attributes) & Attribute.Mutable) === 0;
    return { kind: "field", location: view.loadU16(field, Shape.location), representation, constant, transition };
  }

  /** The kernel, in the realm that is being compiled for. Whoever runs next sets its own. */
  private get kernel(): TierHost["kernel"] {
    this.view.store32(Roots.realm, 0, this.realm);
    return this.host.kernel;
  }
}
