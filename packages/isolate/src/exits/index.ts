/** The library's exits. Each takes the engine, then raw Values, which are stale once it has run guest code. */

export * from "./compile.ts";
export * from "./culprit.ts";
export * from "./environment.ts";
export { describeFrame } from "./stack.ts";
