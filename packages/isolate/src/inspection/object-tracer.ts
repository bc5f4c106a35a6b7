import { decode } from "@flatplane/bytecode";
import {
  CompiledBody,
  Feedback,
  FunctionInfo,
  ObjectEvent,
  Representation,
  Shape,
  State,
  TraceFlag,
  type Value,
} from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { formatCacheEvent, formatShapeEvent } from "./format.ts";
import { HeapReader } from "./heap-reader.ts";
import { identityOf, isInternalScript, placeCursor, scriptIdOf } from "./places.ts";
import { cacheStateOf } from "./sites.ts";
import type { CacheEvent, FieldRepresentation, Place, ShapeEvent } from "./types.ts";

type Site = Place & Pick<CacheEvent, "function" | "opcode" | "offset">;

const MAX_CACHED_FUNCTIONS = 1000;

function nameOfRepresentation(bits: number): FieldRepresentation {
  if (bits & Representation.HeapObject) return bits === Representation.HeapObject ? "object" : "any";
  return bits & Representation.Box ? "number" : "small integer";
}

/** Turns what the kernel reports into `shape` and `ic` events. The kernel reports nothing while nobody listens. */
export class ObjectTracer {
  private readonly reader: HeapReader;
  private readonly sites = new Map<string, Map<number, Site>>();

  constructor(private readonly engine: Engine) {
    const { view, events, flags } = engine;
    this.reader = new HeapReader(view);
    const toggle = (flag: number) => (isHeard: boolean) =>
      view.store32(State.traceFlags, 0, (view.load32(State.traceFlags) & ~flag) | (isHeard ? flag : 0));
    // A snapshot may have been taken while someone listened.
    view.store32(State.traceFlags, 0, 0);
    events.whileHeard("shape", toggle(TraceFlag.Shapes));
    events.whileHeard("ic", toggle(TraceFlag.Caches));
    if (flags["trace-deopt"]) toggle(TraceFlag.Invalidations)(true);
    else events.whileHeard("deopt", toggle(TraceFlag.Invalidations));
    if (flags["trace-maps"]) events.on("shape", (event) => engine.print(formatShapeEvent(event)));
    if (flags["trace-ic"]) events.on("ic", (event) => engine.print(formatCacheEvent(event)));
  }

  onInvalidation(code: Value, assumption: Value): void {
    this.engine.code.onInvalidated(code, assumption);
  }

  onShape(code: number, shape: Value, name: Value): void {
    const { reader } = this;
    const common = { shape: reader.describeShape(shape), property: name & 1 ? reader.key(name) : undefined };
    let event: ShapeEvent;
    if (code === ObjectEvent.FieldWidened) {
      const representation = nameOfRepresentation(reader.view.loadU8(shape, Shape.representation));
      event = { kind: "widened", ...common, representation };
    } else if (code === ObjectEvent.ShapeAdded) event = { kind: "transition", ...common };
    else event = { kind: code === ObjectEvent.MadeDictionary ? "dictionary" : "prototype", ...common };
    this.engine.events.emit("shape", event);
  }

  onCache(feedback: Value, slot: number, before: Value, shape: Value, name: Value): void {
    const { engine, reader } = this;
    const { view } = engine;
    const from = cacheStateOf(view, before);
    const info = view.infoOfFeedback(feedback);
    if (from === "megamorphic" || (scriptIdOf(engine, info) === 0 && !engine.flags["internal-frames"])) return;
    const site = this.sitesOf(info).get(slot);
    if (!site || isInternalScript(engine, site.script)) return;
    const event: CacheEvent = {
      ...site,
      property: reader.key(name),
      from,
      to: cacheStateOf(view, view.load(feedback, Feedback.TAIL, slot)),
      shape: shape ? reader.describeShape(shape) : undefined,
    };
    engine.events.emit("ic", event);
  }

  /** By feedback slot. */
  private sitesOf(info: Value): Map<number, Site> {
    const { engine } = this;
    const identity = identityOf(engine, info);
    const known = this.sites.get(identity);
    if (known) return known;
    const sites = new Map<number, Site>();
    const name = this.reader.nameOf(info);
    const locate = placeCursor(engine, info);
    const code = engine.view.load(engine.view.load(info, FunctionInfo.body), CompiledBody.code);
    for (const at = decode(engine.values.readBytes(code)); !at.done; at.advance()) {
      if (at.layout.feedbackWords < 2) continue;
      sites.set(at.operand("slot"), { function: name, ...locate(at.offset), opcode: at.name, offset: at.offset });
    }
    if (this.sites.size === MAX_CACHED_FUNCTIONS) this.sites.clear();
    this.sites.set(identity, sites);
    return sites;
  }
}
