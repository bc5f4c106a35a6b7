export { Broker } from "./broker/broker.ts";
export { FunctionView } from "./broker/functions.ts";
export type { FieldAccess, PropertyAccess } from "./broker/properties.ts";
export * from "./deopt/install.ts";
export * from "./deopt/site-table.ts";
export { CALL_WARMTH, ENTERED, LOOPED, NEEDS_SAFEPOINT } from "./kernel/signals.ts";
export * from "./tier.ts";
export * from "./tier-up.ts";
