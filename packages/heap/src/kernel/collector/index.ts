/** The collector's own wasm module. `collectors/generational.ts` decides when each of these runs. */

export { startPretenuring, stopPretenuring } from "../pretenuring.ts";
export * from "./by-host.ts";
export { findKeptFixed } from "./census.ts";
export { addCandidate } from "./compactor.ts";
export { becomeHelper, help, resumeInBackground, stopHelpers } from "./helping.ts";
export { markStep, shadeRoots, startMarking } from "./marker.ts";
export { reclaim, sweepStep } from "./reclaim.ts";
export { scavenge, tenureYoungPages } from "./scavenger.ts";
export { settleTenuredObjects } from "./sites.ts";
export { verify } from "./verifier.ts";
export { indexEphemerons, shadeEphemerons } from "./weak.ts";
