/** Mutates a random object graph in the heap and in a model side by side, and compares the two. */
import assert from "node:assert/strict";
import * as L from "@flatplane/layout";
import { createMutator, ROOT_COUNT } from "./mutator.ts";

const TAILS = {
  array: L.FixedArray.TAIL,
  object: L.JSObject.TAIL,
  weak: L.WeakArray.TAIL,
  table: L.EphemeronTable.TAIL,
};
const OBJECT_FIELDS = 4;

export function runModel(seed, operations, options) {
  const { heap, view, kernel, withTail, root, setRoot } = createMutator(options);
  let state = seed | 1;
  const below = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % count;
  };
  const roots = Array(ROOT_COUNT).fill(0);
  let nextId = 0;

  // A model is a small integer, or a node. A pick is a model with its Value, good until the next safepoint.
  const itemOf = (node, object, index) => view.load(object, TAILS[node.kind], index);
  const isStrong = (node) => node.kind === "array" || node.kind === "object";

  function pick() {
    const start = below(ROOT_COUNT);
    let [node, value] = [roots[start], root(start)];
    for (let depth = below(8); depth > 0 && node.items?.length > 0 && node.kind !== "table"; depth--) {
      const index = below(Math.min(node.items.length, 40)) * (node.items.length > 20000 ? 499 : 1);
      const item = itemOf(node, value, index);
      if (item === L.HOLE || typeof node.items[index] === "number") break;
      [node, value] = [node.items[index], item];
    }
    return [node, value];
  }

  // The sites are raw words that nothing else uses. Any may turn tenured, whatever its objects' fate.
  function allocateAtSite(shape, bytes) {
    const site = L.SCRATCH + 4 * (1 + below(4));
    if (below(50) === 0) view.store32(site, 0, L.AllocationSite.Tenured | (40 << L.AllocationSite.ScoreShift));
    return bytes > 2048 ? kernel.tryAllocate(shape, bytes) : kernel.allocateAtSite(site, shape, bytes);
  }

  function newShape(id) {
    const shape = kernel.allocateFixed(L.Shapes.Shape, L.Shape.SIZE);
    view.bytes[shape + L.Shape.type] = L.Type.JSObject;
    view.data.setUint16(shape + L.Shape.firstValue, 4, true);
    view.data.setUint16(shape + L.Shape.instanceSize, L.JSObject.SIZE + 4 * OBJECT_FIELDS, true);
    kernel.store(shape, L.Shape.prototype, newNumber(id));
    return shape;
  }

  function newNumber(id) {
    const box = allocateAtSite(L.Shapes.HeapNumber, L.HeapNumber.SIZE);
    view.data.setFloat64(box + L.HeapNumber.value, id, true);
    return box;
  }

  function newText(id) {
    const string = allocateAtSite(L.Shapes.Latin1String, L.Latin1String.SIZE + 4);
    view.words.set([4, 0, id], (string + L.Latin1String.length) >> 2);
    return string;
  }

  function create() {
    const id = nextId++;
    const choice = below(100);
    if (choice < 50) {
      const length = below(400) === 0 ? 25000 + below(150000) : below(20) === 0 ? below(600) : below(7);
      const allocate = below(10) === 0 ? kernel.tryAllocateFixed : allocateAtSite;
      return [
        { kind: "array", items: Array(length).fill(0) },
        withTail(L.FixedArray, L.Shapes.FixedArray, length, 0, allocate),
      ];
    }
    if (choice < 70) {
      const object = allocateAtSite(newShape(id), L.JSObject.SIZE + 4 * OBJECT_FIELDS);
      view.words.fill(0, (object + 5) >> 2, ((object + L.JSObject.TAIL) >> 2) + OBJECT_FIELDS);
      return [{ kind: "object", id, items: Array(OBJECT_FIELDS).fill(0) }, object];
    }
    if (choice < 78) return [{ kind: "number", id }, newNumber(id) - 2 * below(2)];
    if (choice < 88) {
      const rope = allocateAtSite(L.Shapes.RopeLatin1, L.RopeString.SIZE);
      // Making the text can grow the memory, which replaces the views.
      const fields = [4, 0, newText(id), L.EMPTY_STRING];
      view.words.set(fields, (rope + L.RopeString.length) >> 2);
      return [{ kind: "string", id }, rope];
    }
    if (choice < 92) return [{ kind: "weak", items: [0, 0, 0] }, withTail(L.WeakArray, L.Shapes.WeakArray, 3)];
    if (choice < 96) {
      return [{ kind: "table", items: Array(8).fill(0) }, withTail(L.EphemeronTable, L.Shapes.EphemeronTable, 8)];
    }
    const [target, value] = pick();
    const cell = kernel.allocate(L.Shapes.WeakCell, L.WeakCell.SIZE);
    view.words.set([value, L.UNDEFINED, 0, 0], (cell + L.WeakCell.target) >> 2);
    return [{ kind: "cell", target }, cell];
  }

  function put([holder, object], index, [node, value]) {
    holder.items[index] = node;
    kernel.storeItem(object, index, value, TAILS[holder.kind]);
  }

  function link(item) {
    const place = pick();
    const [holder] = place;
    if (!holder.items?.length || below(40) === 0) {
      const index = below(ROOT_COUNT);
      if (roots[index].items?.length && below(8) !== 0) return;
      roots[index] = item[0];
      setRoot(index, item[1]);
    } else if (holder.kind === "table") {
      const [pair, key] = [2 * below(4), pick()];
      if (!isStrong(key[0])) return;
      put(place, pair, key);
      put(place, pair + 1, item);
    } else {
      put(place, below(Math.min(holder.items.length, 40)) * (holder.items.length > 20000 ? 499 : 1), item);
    }
  }

  function change() {
    const [node, value] = pick();
    if (node.kind === "object") {
      node.id = nextId++;
      kernel.setShape(value, newShape(node.id));
    } else if (node.kind === "string" && view.shapeOf(value) === L.Shapes.RopeLatin1) {
      kernel.shrinkObject(value, L.RopeString.SIZE, L.ForwardString.SIZE);
      kernel.setShape(value, L.Shapes.ForwardLatin1);
      kernel.store(value, L.ForwardString.target, newText(node.id));
    } else if (node.kind === "array" && node.items.length > 1 && below(2) === 0) {
      const length = node.items.length - 1 - below(node.items.length >> 1);
      kernel.shrinkObject(value, L.FixedArray.SIZE + 4 * node.items.length, L.FixedArray.SIZE + 4 * length);
      view.store32(value, L.FixedArray.length, length);
      node.items.length = length;
    } else if (node.kind === "array" && node.items.length > 1 && node.items.length < 1000) {
      const start = value + L.FixedArray.TAIL;
      view.bytes.copyWithin(start, start + 4, start + 4 * node.items.length);
      kernel.recordWrites(value, start, start + 4 * node.items.length);
      node.items.copyWithin(0, 1);
    }
  }

  // Trimming changes an array's pointer, so this one has a single holder, as elements do.
  let queue = { kind: "array", items: [] };
  view.store32(L.Roots.microtasks, 0, withTail(L.FixedArray, L.Shapes.FixedArray, 1, L.EMPTY_ARRAY));
  const queueValue = () => view.load(view.loadAt(L.Roots.microtasks), L.FixedArray.TAIL);

  function shift() {
    let array = 0;
    if (queue.items.length < 4) {
      queue = { kind: "array", items: Array(below(10) === 0 ? 140000 : 300).fill(0) };
      array = withTail(L.FixedArray, L.Shapes.FixedArray, queue.items.length);
    } else {
      const count = queue.items.length > 1000 && below(4) === 0 ? queue.items.length >> 1 : 1 + below(3);
      queue.items.splice(0, count);
      array = kernel.trimStart(queueValue(), count);
    }
    kernel.storeItem(view.loadAt(L.Roots.microtasks), 0, array, L.FixedArray.TAIL);
    const item = below(2) === 0 ? pick() : [{ kind: "number", id: 1 }, newNumber(1)];
    put([queue, array], below(Math.min(queue.items.length, 12)), item);
  }

  function findLive() {
    const live = new Set([queue, ...roots]);
    for (let size = 0; size !== live.size; ) {
      size = live.size;
      for (const node of live) {
        if (isStrong(node)) for (const item of node.items) live.add(item);
        if (node.kind !== "table") continue;
        for (let pair = 0; pair < 8; pair += 2) if (live.has(node.items[pair])) live.add(node.items[pair + 1]);
      }
    }
    return live;
  }

  /** Weak references to the dead may be cleared; when `isExact`, they must be. */
  function compare(isExact) {
    heap.verify();
    const live = findLive();
    const seen = new Map();
    const pending = [[queue, queueValue()], ...roots.map((node, index) => [node, root(index)])];
    const weakly = (node, value, cleared) => {
      const isDead = typeof node !== "number" && !live.has(node);
      // A flattened rope has two addresses, which need not die together.
      if (node.kind === "string") return value === cleared;
      if (value === cleared) assert(isDead, "a live object was cleared");
      else assert(!(isDead && isExact), "a dead object was kept");
      if (value !== cleared && !isDead) pending.push([node, value]);
      return value === cleared;
    };
    while (pending.length > 0) {
      const [node, value] = pending.pop();
      if (typeof node === "number") assert.equal(value, node);
      else if (node.kind === "string") {
        const flat = view.shapeOf(value) === L.Shapes.Latin1String ? value : view.load(value, L.RopeString.left);
        assert.equal(view.load32(flat, L.Latin1String.TAIL), node.id);
      } else if (seen.has(node)) assert.equal(value, seen.get(node));
      else {
        seen.set(node, value);
        compareFields(node, value, pending, weakly);
      }
    }
    return seen.size;
  }

  function compareFields(node, value, pending, weakly) {
    if (node.kind === "number") assert.equal(view.loadF64(value | 2, L.HeapNumber.value), node.id);
    else if (node.kind === "cell") {
      const target = view.load(value, L.WeakCell.target);
      if (target !== node.target && weakly(node.target, target, L.UNDEFINED)) node.target = L.UNDEFINED;
    } else if (node.kind === "object") {
      assert.equal(view.loadF64(view.load(view.shapeOf(value), L.Shape.prototype), L.HeapNumber.value), node.id);
    } else assert.equal(view.load32(value, L.FixedArray.length), node.items.length);
    node.items?.forEach((item, index) => {
      const actual = itemOf(node, value, index);
      if (actual === item) return;
      if (isStrong(node)) pending.push([item, actual]);
      else if (node.kind === "weak") {
        if (weakly(item, actual, L.HOLE)) node.items[index] = L.HOLE;
      } else if (index % 2 === 0 && weakly(item, actual, L.HOLE)) node.items.fill(L.HOLE, index, index + 2);
      else if (index % 2 === 1 && live.has(node.items[index - 1])) pending.push([item, actual]);
    });
  }

  let live = new Set();
  let compared = 0;
  for (let step = 1; step <= operations; step++) {
    const choice = below(20);
    if (choice < 12) link(create());
    else if (choice < 16) link(pick());
    else if (choice < 19) change();
    else shift();
    assert(heap.safepoint());
    if (below(3000) === 0) heap.idle(0.05);
    if (step % 2500 === 0) {
      const isExact = below(6) === 0;
      if (isExact) heap.collect();
      live = findLive();
      compared += compare(isExact);
    }
  }
  return { compared, ...heap.statistics() };
}
