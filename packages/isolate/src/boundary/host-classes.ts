/** What a host's object is, when it is neither plain nor an array. */

const WHOLE = new Set("Boolean Number String BigInt Symbol Date RegExp ArrayBuffer SharedArrayBuffer".split(" "));
const UNCLONEABLE = new Set(["WeakMap", "WeakSet", "WeakRef", "FinalizationRegistry", "Generator", "AsyncGenerator"]);

export const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

/** A subclass may have a tag of its own, and another realm's objects have other classes. */
export const isMap = (value: object): boolean => value instanceof Map || tagOf(value) === "Map";

/** "whole" is made in one step, by its tag. */
export type HostClass = "object" | "collection" | "error" | "promise" | "timer" | "whole" | "uncloneable";

export function classOf(source: object): HostClass {
  const tag = tagOf(source);
  if (tag === "Map" || tag === "Set" || source instanceof Map || source instanceof Set) return "collection";
  if (tag === "Error" || source instanceof Error) return "error";
  if (WHOLE.has(tag)) return "whole";
  if (UNCLONEABLE.has(tag) || tag.includes("Iterator")) return "uncloneable";
  if (Object.getPrototypeOf(source) === null) return "object";
  // The properties of these three lead to much of the host: a query's connection, all other timers, every listener.
  if (typeof (source as PromiseLike<unknown>).then === "function") return "promise";
  if (Object.hasOwn(source, "_idleNext")) return "timer";
  if (Object.hasOwn(source, "_eventsCount")) return "uncloneable";
  // Such as a URL or a Response, whose copy would be empty.
  return tag !== "Object" && Object.keys(source).length === 0 ? "uncloneable" : "object";
}

export function describeClass(source: object): string {
  const tag = tagOf(source);
  const name = tag === "Object" ? "EventEmitter" : tag;
  return `${/^[AEIO]/.test(name) ? "An" : "A"} ${name}`;
}
