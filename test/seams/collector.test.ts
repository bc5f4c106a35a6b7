import { FullCollection, generationalCollector } from "@flatplane/heap";
import { collectorContract } from "flatplane/contracts";
import { describe, expect, test } from "vitest";
import { semispaceCollector } from "../../examples/collector/semispace.ts";
import { testCases, testContract } from "./support.ts";

describe("the stock collector", () => testContract(collectorContract(generationalCollector())));

describe("the semispace collector", () => {
  testContract(collectorContract(semispaceCollector));
  // It also collects after each of the first allocations, since most of these programs are too small to need it.
  const eager = {
    name: "eager",
    attach(heap) {
      const attached = semispaceCollector.attach(heap);
      let interval = 1000;
      const step = () => {
        attached.step();
        interval *= 2;
        heap.set("youngCapacity", Math.min(interval, 2 ** 22));
      };
      return { ...attached, step };
    },
  };
  testCases(() => ({ collector: eager, flags: { stress: "gc" } }));
});

test("the contract finds a collector that takes weak references for strong ones", async () => {
  const mark = (collection) => {
    const pending = [];
    const visit = (slot) => {
      const object = collection.read(slot);
      if (object === undefined || collection.isKept(object)) return;
      collection.keep(object);
      pending.push(object);
    };
    collection.forEachRoot(visit);
    while (pending.length > 0) collection.forEachSlot(pending.pop(), visit);
  };
  const attach = (heap) => {
    const collect = () => FullCollection.run(heap, "test", mark, () => 2 ** 22);
    return { step: collect, collect, makeRoom: () => false };
  };
  const contract = collectorContract({ name: "mark-sweep", attach });
  await contract["keeps all that is reachable, with its identity"]();
  await expect(contract["clears weak references, and only dead ones"]()).rejects.toThrow(/deep-equal/);
});
