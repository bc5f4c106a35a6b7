import * as L from "@flatplane/layout";
import { expect, test } from "vitest";
import { Heap } from "../src/index.ts";
import { Job, Team } from "../src/state.ts";
import { workerAt } from "../src/threads/workers.ts";
import { createMutator, startWorkload } from "./mutator.ts";

test("threads need a shared memory", () => {
  const view = new L.MemoryView(new WebAssembly.Memory({ initial: 8 }));
  expect(() => Heap.create(view, { threads: true })).toThrow("Threads cannot be used: the memory is not shared");
});

test.each(["Mark", "Sweep", "Scavenge", "Evacuate", "Update"])(
  "a helper that dies in %s loses nothing",
  async (job) => {
    const mutator = createMutator({ threads: true, limitBytes: 2 ** 27 });
    const { heap, view } = mutator;
    const workload = startWorkload(mutator, { trees: 3000, depth: 6 });
    const helper = workerAt(0);
    // The main thread asks this while it waits for the helper: at that moment the helper is in the middle of its job.
    const { areLost } = heap.helpers;
    let wasEnded = false;
    function endHelper() {
      if (wasEnded || view.load32(Team.job) !== Job[job] || view.load32(Team.activeHelpers) === 0) return;
      wasEnded = true;
      helper.terminate();
      view.store32(Team.failed, 0, 1);
    }
    heap.helpers.areLost = (round) => {
      endHelper();
      return areLost.call(heap.helpers, round);
    };
    for (let round = 0; round < 3000 && !wasEnded; round++) {
      workload.run(1000, endHelper);
      if (job === "Evacuate" || job === "Update") heap.save();
    }
    workload.run(20_000);
    heap.collect();
    heap.verify();
    expect(workload.isSound()).toBe(true);
    expect(wasEnded).toBe(true);
    await helper.terminate();
  },
);
