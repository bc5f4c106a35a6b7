export * from "./access.ts";
export * from "./characters.ts";
export * from "./compare.ts";
export * from "./create.ts";
export * from "./flatten.ts";
export { hashOfString } from "./hash.ts";
export * from "./intern.ts";
export * from "./parts.ts";
