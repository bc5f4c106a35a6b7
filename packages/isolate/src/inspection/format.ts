import type { CacheEvent, ShapeEvent, ShapeReport } from "./types.ts";

const MAX_SHOWN_PROPERTIES = 8;

/** A guest picks its names, and must not be able to start a line of the trace. */
const plain = (name: string): string => (/^[\p{ID_Continue}$#(). ]+$/u.test(name) ? name : JSON.stringify(name));
const oneLine = (text: string): string => (/\p{Cc}/u.test(text) ? JSON.stringify(text) : text);
const address = (id: number): string => `0x${id.toString(16)}`;

/** As in `Point {x, y}`. */
export function formatShape({ className, properties, isDictionary }: ShapeReport): string {
  const shown = properties.slice(-MAX_SHOWN_PROPERTIES).map(plain);
  if (shown.length < properties.length) shown.unshift("...");
  return `${plain(className)} ${isDictionary ? "(dictionary)" : `{${shown.join(", ")}}`}`;
}

/** The line that `--trace-maps` prints. */
export function formatShapeEvent(event: ShapeEvent): string {
  const { shape } = event;
  const property = event.property === undefined ? undefined : plain(event.property);
  const subject = `[map] ${address(shape.id)} ${formatShape(shape)}`;
  switch (event.kind) {
    case "transition":
      return `${subject}: adds ${property} to ${address(shape.parent!)}`;
    case "widened":
      return `${subject}: ${property} widens to ${event.representation}`;
    case "dictionary":
      return `${subject}: an object becomes a dictionary${property ? ` over ${property}` : ""}`;
    case "prototype":
      return `${subject}: caches lose this prototype${property ? ` over ${property}` : ""}`;
  }
}

/** The line that `--trace-ic` prints. */
export function formatCacheEvent(event: CacheEvent): string {
  const { script, line, column, opcode, property, from, to, shape } = event;
  const cause = shape ? `${address(shape.id)} ${formatShape(shape)}` : "a second name";
  const place = `${plain(event.function || "(anonymous)")} (${oneLine(script)}:${line}:${column})`;
  return `[ic] ${place} ${opcode} ${plain(property)}: ${from} -> ${to} for ${cause}`;
}
