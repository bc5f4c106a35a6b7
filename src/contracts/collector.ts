import assert from "node:assert/strict";
import type { Collector, Context, Isolate } from "flatplane";
import { behaviourContract } from "./behaviour.ts";
import { type Contract, withIsolate } from "./contract.ts";

const MIB = 2 ** 20;

/** Has the heap's verifier follow every pointer after each of the collector's turns. */
function verifying(subject: Collector): Collector {
  return {
    name: subject.name,
    attach(heap) {
      const attached = subject.attach(heap);
      const verified = <Result>(result: Result): Result => {
        heap.verify();
        return result;
      };
      heap.set("poisoning", 1);
      return {
        step: () => verified(attached.step()),
        makeRoom: (bytes) => verified(attached.makeRoom(bytes)),
        collect: (reason, compact) => verified(attached.collect(reason, compact)),
      };
    },
  };
}

export function collectorContract(subject: Collector): Contract {
  const collector = verifying(subject);
  const check = (action: (context: Context, isolate: Isolate) => void) => () =>
    withIsolate({ collector, limits: { memoryMb: 16 } }, (isolate) =>
      action(isolate.createContext({ globals: { gc: () => isolate.collectGarbage() } }), isolate),
    );
  return {
    "keeps all that is reachable, with its identity": check((context) => {
      const source = `const ring = { text: "a".repeat(20) + Math.PI, number: 0.5, large: new Array(100000).fill(1.5) };
        ring.self = ring; ring.number += 1; const keyed = new Map([[ring, 1n << 80n]]);
        function* hold(o) { yield; return o.number; } const paused = hold(ring); paused.next();
        (function (local, ...rest) { gc(); gc();
          return [local.self === ring, rest[0].n, keyed.get(ring), paused.next().value, ring.large[99999], ring.text.length];
        })(ring, { n: 7 })`;
      assert.deepEqual(context.evalSync(source), [true, 7, 1n << 80n, 1.5, 1.5, 37]);
    }),

    "keeps what only the host holds": check((context, isolate) => {
      const held = context.evalRef("({ list: [1, 2] })");
      isolate.collectGarbage();
      assert.deepEqual(held.copy(), { list: [1, 2] });
    }),

    "runs without being asked, so that garbage never reaches the limit": check((context, isolate) => {
      let collections = 0;
      isolate.on("gc", () => collections++);
      const source = `const old = new Array(500).fill(null); let sum = 0;
        for (let i = 0; i < 20000; i++) old[i % 500] = { i, filler: new Array(i % 1000 ? 400 : 100000).fill(i) };
        for (const each of old) sum += each.filler[0] - each.i; sum`;
      assert.equal(context.evalSync(source), 0);
      assert.ok(collections > 0, "it must report its work through heap.pause");
    }),

    "frees small, large and unmovable objects": check((context, isolate) => {
      isolate.collectGarbage();
      const before = isolate.heapStatistics();
      context.evalSync(`var junk = [new Uint8Array(2e6)];
        for (let i = 0; i < 10000; i++) junk.push([Symbol(), new Array(50).fill(i)]); gc(); junk = null;`);
      isolate.collectGarbage();
      const after = isolate.heapStatistics();
      for (const space of ["young", "old", "fixed", "large"] as const) {
        assert.ok(after[space] < before[space] + MIB / 8, `${space} went from ${before[space]} to ${after[space]}`);
      }
    }),

    "clears weak references, and only dead ones": check((context, isolate) => {
      context.evalSync(`var live = {}, map = new WeakMap(), finalized = [], registry = new FinalizationRegistry((n) => finalized.push(n));
        var refs = (() => {
          const dead = {}, link = {}, chained = {}, cyclic = {};
          map.set(link, chained).set(live, link).set(dead, cyclic).set(cyclic, dead);
          registry.register(live, "live"); registry.register(dead, "dead");
          return [live, chained, dead, cyclic].map((target) => new WeakRef(target));
        })(); 0`);
      isolate.collectGarbage();
      assert.deepEqual(context.evalSync("refs.map((ref) => ref.deref() !== undefined)"), [true, true, false, false]);
      assert.deepEqual(context.evalSync("[finalized, map.get(map.get(live)) === refs[1].deref()]"), [["dead"], true]);
    }),

    "reports exhaustion, and recovers from it": check((context) => {
      const hoard = "(() => { const all = []; for (;;) all.push(new Float64Array(1000)); })()";
      assert.throws(() => context.evalSync(hoard), { limit: "memory" });
      assert.equal(context.evalSync("new Uint8Array(8e6).length"), 8e6);
    }),

    ...behaviourContract({ collector }),
  };
}
