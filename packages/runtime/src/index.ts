export type { Host } from "./binding.ts";
export type { Output } from "./bindings/core.ts";
export type { Bindings } from "./bindings/index.ts";
export type { ProcessOptions } from "./bindings/process.ts";
export type { BindingMakers, RuntimeOptions } from "./options.ts";
export type { Grant, Grants } from "./permissions.ts";
export type { Start } from "./protocol.ts";
export { type Bounds, DEFAULT_BOUNDS } from "./quota.ts";
export { Runtime } from "./runtime.ts";
