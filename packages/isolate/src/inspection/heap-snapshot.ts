import { HeapWalker } from "@flatplane/heap";
import {
  DESCRIPTIONS,
  FIRST_RECEIVER_TYPE,
  FixedArray,
  HOLE,
  JSArrayBuffer,
  JSObject,
  JSRegExp,
  LAST_STRING_TYPE,
  POINTER_BIAS,
  Realm,
  Roots,
  Script,
  STATIC_END,
  Type,
  type Value,
  WeakCell,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { HeapReader, TYPE_NAMES } from "./heap-reader.ts";
import { type EdgeType, type NodeType, SnapshotWriter } from "./heap-snapshot-format.ts";
import { placeOf, scriptIdOf } from "./places.ts";

const NODE_TYPE_OF: Readonly<Record<string, NodeType>> = {
  ...Object.fromEntries(
    TYPE_NAMES.filter((name) => /Array$|Elements$|Dictionary$/.test(name)).map((n) => [n, "array"]),
  ),
  Symbol: "symbol",
  BigInt: "bigint",
  HeapNumber: "number",
  Shape: "object shape",
  FunctionInfo: "code",
  CompiledBody: "code",
  Executable: "code",
  Feedback: "code",
  OptimizedCode: "code",
};
const TAGGED_ELEMENTS = new Set([Type.FixedArray, Type.FrozenElements, Type.AliasedElements]);
const ROOT_NAMES = new Map(Object.entries(Roots).map(([name, slot]) => [slot, name]));
const FIELD_NAMES = DESCRIPTIONS.map(
  ({ offsets }) => new Map(Object.entries(offsets).map(([name, offset]) => [offset, name])),
);
/** The nodes of the root and of "(GC roots)" come before those of objects. */
const FIRST_OBJECT_NODE = 2;

/** Walks all that is reachable, breadth first, and names it from the layouts and the shapes. */
class HeapGraph {
  readonly writer = new SnapshotWriter();
  private readonly walker: HeapWalker;
  private readonly reader: HeapReader;
  private readonly objects: Value[] = [];
  /** By an object's address, in words. The host backs only the parts that are used. */
  private readonly nodeIndices: Uint32Array;
  private readonly bufferData = new Set<Value>();
  private readonly classNames = new Map<Value, string>();

  constructor(
    private readonly engine: Engine,
    realms: readonly Value[],
  ) {
    const { view, heap } = engine;
    const { writer } = this;
    this.walker = new HeapWalker(heap);
    this.reader = new HeapReader(view);
    this.nodeIndices = new Uint32Array(view.words.length);

    writer.edge("element", 1, 1);
    // DevTools measures distances from what the root reaches directly.
    for (const [index, realm] of realms.entries()) {
      this.link("shortcut", index + 2, realm + Realm.globalObject);
    }
    writer.node("synthetic", "", 0);
    this.walker.forEachRoot((slot) => this.link("internal", ROOT_NAMES.get(slot) ?? "stack or static", slot));
    writer.node("synthetic", "(GC roots)", 0);
    for (const object of this.objects) this.describe(object, realms);
  }

  private link(type: EdgeType, name: string | number, slot: number): void {
    const target = this.walker.read(slot);
    if (target === undefined || target === HOLE) return;
    this.nodeIndices[target >>> 2] ||= this.objects.push(target) - 1 + FIRST_OBJECT_NODE;
    // A static object never dies, and DevTools complains of one that only weak edges reach.
    this.writer.edge(type === "weak" && target < STATIC_END ? "internal" : type, name, this.nodeIndices[target >>> 2]);
  }

  private describe(object: Value, realms: readonly Value[]): void {
    const type = this.engine.view.typeOf(object);
    if (type >= FIRST_RECEIVER_TYPE) this.linkProperties(object);
    // A script's `let` and `const` are the guest's own variables, as much as the global object's properties are.
    const realm = type === Type.JSGlobalObject && realms.find((each) => this.globalOf(each) === object);
    if (realm) this.link("internal", "script variables", realm + Realm.globalLexicals);
    this.walker.forEachSlot(object, (slot) => this.linkSlot(object, type, slot));
    this.writer.node(...this.identify(object, type), this.walker.sizeOf(object));
  }

  private globalOf(realm: Value): Value {
    return this.engine.view.load(realm, Realm.globalObject);
  }

  private linkProperties(object: Value): void {
    const { reader } = this;
    const { view } = reader;
    for (const [key, slot] of reader.propertiesOf(object)) this.link("property", reader.key(key), slot);
    const elements = view.load(object, JSObject.elements);
    if (view.typeOf(elements) === Type.IndexDictionary) {
      for (const [key, slot] of reader.entriesOf(elements)) this.link("element", reader.key(key), slot);
    } else if (TAGGED_ELEMENTS.has(view.typeOf(elements))) {
      for (let index = 0; index < view.load32(elements, FixedArray.length); index++) {
        this.link("element", index, elements + FixedArray.TAIL + 4 * index);
      }
    }
  }

  private linkSlot(object: Value, type: number, slot: number): void {
    const offset = slot - object;
    const field = offset === POINTER_BIAS ? "map" : FIELD_NAMES[type].get(offset);
    if (field) {
      this.link(type === Type.WeakCell && offset === WeakCell.target ? "weak" : "internal", field, slot);
      return;
    }
    const index = (offset - POINTER_BIAS - DESCRIPTIONS[type].size) >> 2;
    const isWeak = type === Type.WeakArray || (type === Type.EphemeronTable && index % 2 === 0);
    if (isWeak) this.link("weak", index, slot);
    else if (type === Type.Environment) this.link("context", `variable ${index}`, slot);
    // What follows a guest object's fields is its properties, which have their edges already.
    else if (type < FIRST_RECEIVER_TYPE) this.link("internal", index, slot);
  }

  private identify(object: Value, type: number): [NodeType, string] {
    const { engine, reader } = this;
    const { view } = engine;
    if ((type & ~1) === Type.RopeLatin1) return ["concatenated string", "(concatenated string)"];
    if ((type & ~1) === Type.SliceLatin1) return ["sliced string", "(sliced string)"];
    if (type <= LAST_STRING_TYPE) return ["string", reader.text(object)];
    if (type === Type.JSRegExp) return ["regexp", `/${reader.text(view.load(object, JSRegExp.source))}/`];
    if (type === Type.Script) return ["code", reader.text(view.load(object, Script.name))];
    // DevTools counts the memory of typed arrays by this name.
    if (this.bufferData.delete(object)) return ["native", "system / JSArrayBufferData"];
    if (type === Type.JSArrayBuffer) this.bufferData.add(view.load(object, JSArrayBuffer.data));
    if (type === Type.Environment) return ["object", "system / Context"];
    if (type === Type.JSFunction) {
      const info = view.infoOfFunction(object);
      const { line, column } = placeOf(engine, info);
      if (line > 0) this.writer.location(scriptIdOf(engine, info), line - 1, column - 1);
      return ["closure", reader.functionName(object)];
    }
    if (type < FIRST_RECEIVER_TYPE) return [NODE_TYPE_OF[TYPE_NAMES[type]] ?? "hidden", `system / ${TYPE_NAMES[type]}`];
    const shape = view.shapeOf(object);
    if (!this.classNames.has(shape)) this.classNames.set(shape, reader.className(shape));
    return ["object", this.classNames.get(shape)!];
  }
}

/** The pieces of the file's text. The heap is read at once, and the text is made as it is asked for. */
export function takeHeapSnapshot(engine: Engine, realms: readonly Value[]): Generator<string> {
  engine.heap.collect("heap snapshot");
  return new HeapGraph(engine, realms).writer.text();
}
