/** The library's exits. Each takes the engine, then raw Values, which are stale once it has run guest code. */

export * from "./compile.ts";
export * from "./environment.ts";
export { culpritText, describeFrame } from "./stack.ts";
