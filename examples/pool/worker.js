// Plain JavaScript, so that a worker needs no loader.
import { Isolate } from "flatplane";
import { workerData } from "piscina";

/**
 * Each request gets a fork of the snapshot, so none sees what another left.
 * @param {{ path: string }} request
 */
export default function serve(request) {
  const isolate = Isolate.restore(workerData.snapshot, { globals: { siteName: () => "Primes" } });
  try {
    return isolate.contexts[0].global.getRef("handle").call(request);
  } catch (error) {
    return { status: 500, body: error.message };
  } finally {
    isolate.dispose();
  }
}
