import type { FunctionCode } from "@flatplane/bytecode";
import type { HeapImage } from "@flatplane/heap";
import { EXCEPTION, Roots, Type, UNDEFINED, type Value } from "@flatplane/layout";
import type { Build } from "../src/engine/build.ts";
import { Engine } from "../src/engine/engine.ts";
import { Allowance } from "../src/engine/limits.ts";
import { framesOfError, nameOfFunction } from "../src/exits/stack.ts";

function describeFailure(engine: Engine): string {
  const thrown = engine.kernel.takeException();
  const isError = engine.view.typeOf(thrown) === Type.JSError;
  const message = isError ? engine.kernel.ownValue(thrown, engine.values.name("message")) : thrown;
  const callers = framesOfError(engine, thrown).map(([callee]: [Value, number]) => nameOfFunction(engine, callee));
  return `Setting up the realm threw: ${engine.values.read(message)} ${callers.join(" < ")}`;
}

/** Makes a heap from nothing, runs the library in it, and saves it. */
export function createStartupImage(build: Build, library: FunctionCode): HeapImage {
  const engine = new Engine(build, undefined, { deterministic: true, flags: { "internal-frames": true } });
  const { view, kernel } = engine;
  engine.limits.start(new Allowance(engine.limits.limits));
  kernel.internStaticStrings();
  view.store32(Roots.library, 0, engine.installer.installFunction(library, UNDEFINED));
  if (engine.createRealm() === EXCEPTION) throw new Error(describeFailure(engine));
  engine.heap.collect();
  kernel.sealImageStrings();
  return engine.save();
}
