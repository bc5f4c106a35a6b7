import { compileKernel } from "@flatplane/kernel-compiler";
import * as L from "@flatplane/layout";
import { compileFor } from "@flatplane/wasm";
import { Heap } from "../src/index.ts";

const entry = new URL("./workload.ts", import.meta.url).pathname;
const { bytes } = await compileKernel({ entry, sharedMemory: "either", checked: true });

export const ROOT_COUNT = 16;

/** A heap with the allocator linked to it, and one frame whose registers are the test's roots. */
export function createMutator({ image = undefined, ...options } = {}) {
  const shared = options.threads ?? false;
  const memory = new WebAssembly.Memory({ initial: 48, maximum: 32768, shared });
  const view = new L.MemoryView(memory);
  if (image) view.bytes.fill(0xab);
  const heap = image ? Heap.restore(view, image, options) : Heap.create(view, options);
  const imports = { env: { memory, shared: Number(shared) }, host: heap.imports };
  const kernel = new WebAssembly.Instance(compileFor(memory, bytes), imports).exports;

  const frame = heap.stackStart;
  const unit = kernel.allocateFixed(L.Shapes.Feedback, L.Feedback.SIZE);
  view.bytes.fill(0, frame, frame + L.Frame.registers + 4 * ROOT_COUNT);
  view.store32(unit, L.Feedback.frameBytes, L.Frame.registers + 4 * ROOT_COUNT);
  view.store32(frame, L.Frame.unit, unit);
  view.store32(L.State.frame, 0, frame);

  function withTail(layout, shape, length, fill = 0, allocate = kernel.tryAllocate) {
    let object = allocate(shape, layout.SIZE + 4 * length);
    while (object === L.RETRY) {
      if (!heap.safepoint()) throw new RangeError("out of memory");
      object = allocate(shape, layout.SIZE + 4 * length);
    }
    view.words.fill(0, (object + 5) >> 2, (object + layout.TAIL) >> 2);
    view.words.fill(fill, (object + layout.TAIL) >> 2, ((object + layout.TAIL) >> 2) + length);
    view.store32(object, layout.length, length);
    return object;
  }

  return {
    heap,
    view,
    kernel,
    withTail,
    array: (length) => withTail(L.FixedArray, L.Shapes.FixedArray, length),
    item: (array, index) => view.load(array, L.FixedArray.TAIL, index),
    setItem: (array, index, value) => kernel.storeItem(array, index, value, L.FixedArray.TAIL),
    root: (index) => view.loadAt(frame + L.Frame.registers + 4 * index),
    setRoot: (index, value) => view.store32(frame, L.Frame.registers + 4 * index, value),
  };
}

/** Fills a table with trees, and returns a function that makes more of them. */
export function startWorkload({ heap, view, kernel, array }, { trees, depth, keepEvery = 1 }) {
  view.store32(L.Roots.handles, 0, array(trees));
  let made = 0;
  function run(count, atSafepoint = undefined) {
    for (const end = made + count; made < end; atSafepoint?.()) {
      made = kernel.churn(made, end, depth, keepEvery);
      if (!heap.safepoint()) throw new RangeError("out of memory");
    }
  }
  run(trees);
  return { run, isSound: () => kernel.countSoundNodes() === trees * (2 ** (depth + 1) - 1) };
}
