export * from "./elementary.ts";
export * from "./random.ts";
export * from "./transcendental.ts";
