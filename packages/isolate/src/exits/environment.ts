import { TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { smi } from "../engine/values.ts";

export function now(engine: Engine): Value {
  return engine.values.number(engine.world.now());
}

export function randomSeed(engine: Engine): Value {
  return smi(engine.world.seed());
}

export function trackRejection(engine: Engine, promise: Value, handled: Value): Value {
  engine.trackRejection(promise, handled === TRUE);
  return UNDEFINED;
}

export function callHostFunction(engine: Engine, id: Value, receiver: Value, values: Value, newTarget: Value): Value {
  return engine.callHostFunction(engine, id, receiver, values, newTarget);
}
