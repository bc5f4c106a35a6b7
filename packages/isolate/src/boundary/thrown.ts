import { LeafError } from "@flatplane/builtins";
import {
  AnyString,
  CALL_OUT,
  EXCEPTION,
  FunctionInfo,
  LAST_STRING_TYPE,
  Roots,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { codeFrame, lineColumn } from "@flatplane/parser";
import { GuestError, RUNTIME_SCRIPT_PREFIX, type SourceLocation } from "../api/errors.ts";
import { SourceError } from "../engine/front-end.ts";
import { Refusal } from "../engine/values.ts";
import { framesOfError } from "../exits/stack.ts";
import type { Boundary } from "./boundary.ts";
import { copyIn } from "./copy-in.ts";
import { copyOut } from "./copy-out.ts";

function locationIn(script: string, source: string, start: number, end: number): SourceLocation {
  const { line, column } = lineColumn(source, start);
  return { script, line, column, codeFrame: codeFrame(source, start, end) };
}

/** Carries exceptions across, both ways. */
export class ThrownValues {
  private readonly boundary: Boundary;
  /** The newest GuestError, so that the guest gets its own value back when a host function lets it through. */
  private last: { readonly error: GuestError; readonly slot: number } | undefined;

  constructor(boundary: Boundary) {
    this.boundary = boundary;
  }

  forget(): void {
    if (this.last) this.boundary.persistents.remove(this.last.slot);
    this.last = undefined;
  }

  /** What the guest threw, if this is the newest GuestError. */
  originalOf(error: unknown): Value | undefined {
    return this.last && this.last.error === error ? this.boundary.persistents.get(this.last.slot) : undefined;
  }

  /** May run guest code, and so may throw a Refusal. */
  toHostError(error: unknown): unknown {
    if (error instanceof SourceError) {
      const location = locationIn(error.script, error.source, error.start, error.end);
      return new GuestError(error.message, { guestName: error.guestName, location });
    }
    if (error instanceof LeafError) return new GuestError(error.message, { guestName: error.guestName });
    if (!(error instanceof Refusal)) return error;
    // The kernel gives host code a call-out for one reason.
    if (error.sentinel === CALL_OUT) return new GuestError("Invalid string length", { guestName: "RangeError" });
    return this.describe(this.boundary.engine.kernel.takeException(), true);
  }

  /** `wasThrown` is false for a rejection's reason, which the last throw says nothing about. */
  describe(thrown: Value, wasThrown: boolean): GuestError {
    const { boundary } = this;
    const { handles } = boundary.engine;
    const handle = handles.add(thrown);
    const location = this.locate(thrown, wasThrown);
    const [guestName, message, guestStack] = copyOut(boundary, boundary.perform("describeThrown", thrown)) as string[];
    const value = this.tryCopy(handles.get(handle));
    const error = new GuestError(message, { guestName: guestName ?? "Error", guestStack, location, value });
    this.forget();
    this.last = { error, slot: boundary.persistents.add(handles.get(handle)) };
    return error;
  }

  /** Makes the guest's version of what a host function threw the pending exception. */
  throwInGuest(error: unknown): Value {
    const { engine } = this.boundary;
    if (engine.poisoned) throw error;
    if (engine.limits.reached) return EXCEPTION;
    try {
      return engine.kernel.throwValue(this.toGuestValue(error));
    } catch (further) {
      if (!(further instanceof Refusal)) throw further;
      if (further.sentinel !== EXCEPTION) engine.limits.terminate("memory");
      return EXCEPTION;
    }
  }

  toGuestValue(error: unknown): Value {
    try {
      return this.originalOf(error) ?? copyIn(this.boundary, error);
    } catch (further) {
      if (further instanceof Refusal || this.boundary.engine.poisoned) throw further;
      // Its cause is what could not cross.
      if (error instanceof Error)
        return copyIn(this.boundary, Object.assign(new Error(error.message), { name: error.name }));
      return copyIn(this.boundary, new TypeError("A host function threw a value that cannot be copied"));
    }
  }

  private tryCopy(thrown: Value): unknown {
    const { engine } = this.boundary;
    try {
      return copyOut(this.boundary, thrown, "data");
    } catch (error) {
      if (engine.limits.reached || engine.poisoned) throw error;
      engine.kernel.takeException();
      return undefined;
    }
  }

  /** Where an error was made, or else where the value was thrown. */
  locate(thrown: Value, wasThrown: boolean): SourceLocation | undefined {
    const { engine } = this.boundary;
    const { view } = engine;
    const { failedModule } = engine.frontEnd;
    if (failedModule && this.hasMessage(thrown, failedModule.message)) {
      return locationIn(failedModule.script, failedModule.source, failedModule.start, failedModule.end);
    }
    const places = framesOfError(engine, thrown);
    if (wasThrown) places.push([view.loadAt(Roots.thrower), view.loadAt(Roots.throwOffset) >> 1]);
    for (const [callee, offset] of places) {
      if (callee === UNDEFINED) continue;
      const info = engine.view.infoOfFunction(callee);
      if (view.load(info, FunctionInfo.script) === UNDEFINED) continue;
      const { script, source, position, line, column } = engine.sources.locate(info, offset);
      if (!script.startsWith(RUNTIME_SCRIPT_PREFIX))
        return { script, line, column, codeFrame: codeFrame(source, position) };
    }
    return undefined;
  }

  private hasMessage(thrown: Value, message: string): boolean {
    const { view, kernel, values } = this.boundary.engine;
    if (view.typeOf(thrown) !== Type.JSError) return false;
    const own = kernel.ownValue(thrown, values.name("message"));
    const isText = (own & 1) === 1 && view.typeOf(own) <= LAST_STRING_TYPE;
    return isText && view.load32(own, AnyString.length) === message.length && values.readString(own) === message;
  }
}
