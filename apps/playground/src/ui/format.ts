import type { ShapeReport } from "flatplane";

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
}

export function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** An object literal's shape goes without a name. */
export function shapeLabel({ className, properties, isDictionary }: ShapeReport): string {
  if (isDictionary || (properties.length === 0 && className !== "Object")) return className;
  const shown = properties.length > 5 ? [...properties.slice(0, 4), "…"] : properties;
  return `${className === "Object" ? "" : `${className} `}{${shown.join(", ")}}`;
}
