/** One isolate's compilations on the compiler's thread. */

import { activate, completeOptimizedCode, dependOn } from "@flatplane/interpreter";
import { OptimizedCode, STATIC_END, type Value } from "@flatplane/layout";
import type { Built } from "../build/build.ts";
import { type Compiled, type Pipeline, planFor, reserveCode } from "../compile.ts";
import { FrameState, Node } from "../hir/graph.ts";
import { Op } from "../hir/ops.ts";
import { objectsNamedBy } from "../pool.ts";
import { compilerThread, type Order } from "./compiler-thread.ts";
import { packGraph } from "./packing.ts";
import type { Product } from "./work.ts";

/** Passes may fold numbers into new ones, and each may need a place in the pool for its box. */
const SPARE_POOL_ENTRIES = 64;

interface Job {
  readonly built: Built;
  readonly order: Order;
  /** It has no code yet. Its pool keeps the graph's objects alive, and follows them as they move. */
  readonly code: Value;
  /** Each one's place in that pool, by the address that it had in the graph. */
  readonly places: ReadonlyMap<number, number>;
  readonly release: () => void;
}

export class BackgroundQueue {
  /** By Feedback. */
  private readonly jobs = new Map<Value, Job>();
  /** The Feedbacks that the thread could not compile, until the main thread has. */
  private readonly returned = new Set<Value>();

  constructor(
    private readonly pipeline: Pipeline,
    private readonly onCompiled: (compiled: Compiled) => void,
  ) {}

  has(feedback: Value): boolean {
    return this.jobs.has(feedback);
  }

  /** False if the main thread must compile it. */
  add(built: Built): boolean {
    const { host } = this.pipeline;
    const { broker, view, graph } = built;
    if (this.returned.delete(view.feedback) || !compilerThread().isAvailable) return false;
    const { packed, parts } = packGraph(graph);
    const objects = new Set<number>(graph.instanceTypes.keys());
    const movable = new Set<number>();
    let poolCapacity = SPARE_POOL_ENTRIES;
    for (const part of parts) {
      if (part instanceof FrameState) objects.add(part.activation.feedback);
      if (!(part instanceof Node)) continue;
      for (const object of objectsNamedBy(part)) objects.add(object);
      if (part.op === Op.Number) poolCapacity++;
      // One below the static objects' end may be a sentinel, which no pool can hold.
      if (part.op !== Op.Constant || part.value < STATIC_END) continue;
      objects.add(part.value);
      if (!broker.isFixed(part.value as Value)) movable.add(part.value);
    }
    poolCapacity += objects.size;
    const code = reserveCode(host, built, [...objects] as Value[], poolCapacity);
    if (code === null) return false;
    // One that breaks meanwhile invalidates the code, as it would later.
    dependOn(host, code, broker.assumptions);
    const order = compilerThread().send({
      graph: packed,
      plan: planFor(this.pipeline, built),
      code,
      poolCapacity,
      movable,
    });
    const places = new Map([...objects].map((object, index) => [object, index]));
    this.jobs.set(view.feedback, { built, order, code, places, release: host.hold(code) });
    return true;
  }

  /** Installs what is finished, and says whether anything is not. */
  poll(): boolean {
    if (this.jobs.size > 0) compilerThread().receive();
    for (const [feedback, job] of this.jobs) {
      const { product } = job.order;
      if (product === undefined) continue;
      this.jobs.delete(feedback);
      const isStale = this.pipeline.host.view.load32(job.code, OptimizedCode.invalidated) !== 0;
      if (!isStale && (product === null || !this.install(job, product))) this.returned.add(feedback);
      job.release();
    }
    return this.jobs.size > 0;
  }

  private install({ built, code, places }: Job, product: Product): boolean {
    const { host, reporter } = this.pipeline;
    const pool: Value[] = [];
    for (const entry of product.pool) {
      if (entry < 0 && entry & 1) pool.push(host.kernel.toF64Value(product.numbers[~entry >> 1]));
      else if (entry < STATIC_END || (entry & 1) === 0) pool.push(entry as Value);
      else if (places.has(entry)) pool.push(host.view.load(code, OptimizedCode.TAIL, places.get(entry)));
      else return false;
    }
    if (!completeOptimizedCode(host, code, product.frameBytes, pool, product.siteWords)) return false;
    reporter.installed(built, product.bytes, true);
    const index = host.install(host.instantiate(product.module).run, product.bytes, built.view.feedback);
    activate(host, code, index, built.loopSlot);
    this.onCompiled({ code, index, reliances: built.reliances, guards: product.guards });
    return true;
  }
}
