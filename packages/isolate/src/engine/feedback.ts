/** What the host reads and undoes in a function's Feedback. Nothing here allocates. */

import { decode, Op } from "@flatplane/bytecode";
import {
  CompiledBody,
  Executable,
  Feedback,
  FunctionInfo,
  JSFunction,
  type MemoryView,
  Type,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "./engine.ts";

/** Their sites hold what cannot be made again: the array of a tagged template, and the functions that may have one. */
const LASTING = [Op.LdaSiteCell, Op.CreateClosure];
const CALLS = [Op.Call, Op.CallMethod, Op.CallWithArray];

/** A Feedback that was released outlives its bytecode by a collection or more, and never runs again. */
export function isCurrent(view: MemoryView, feedback: Value): boolean {
  return view.load(view.load(feedback, Feedback.executable), Executable.feedback) === feedback;
}

/** The addresses of the sites of a function's instructions that have one of these opcodes. */
export function sitesOf({ view, values }: Engine, feedback: Value, opcodes: readonly number[]): number[] {
  const body = view.load(view.infoOfFeedback(feedback), FunctionInfo.body);
  const sites: number[] = [];
  for (const at = decode(values.readBytes(view.load(body, CompiledBody.code))); !at.done; at.advance()) {
    if (opcodes.includes(at.op)) sites.push(feedback + Feedback.TAIL + 4 * at.operand("slot"));
  }
  return sites;
}

/** Makes it as it was before its function's first call. That must have no code, and not be running. */
export function resetFeedback(engine: Engine, feedback: Value): void {
  const { view } = engine;
  const lasting = new Set(sitesOf(engine, feedback, LASTING));
  const first = feedback + Feedback.TAIL;
  for (let site = first; site < first + 4 * view.load32(feedback, Feedback.length); site += 4) {
    if (!lasting.has(site)) view.store32(site, 0, 0);
  }
  view.store32(feedback, Feedback.warmth, view.load32(feedback, Feedback.firstWarmth));
}

/** Moves each call that has met one closure on to all the closures of that literal, which is safe while it runs. */
export function forgetClosures(engine: Engine, feedback: Value): void {
  const { view } = engine;
  for (const site of sitesOf(engine, feedback, CALLS)) {
    const callee = view.loadAt(site);
    if (view.typeOf(callee) === Type.JSFunction) view.store32(site, 0, view.load(callee, JSFunction.executable));
  }
}
