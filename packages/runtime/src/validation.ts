/** A misspelt or senseless setting must not leave a guest with more than was meant. */

export function requireKnown(kind: string, given: object, known: readonly string[]): void {
  if (typeof given !== "object" || given === null) throw new TypeError(`The ${kind}s must be an object`);
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TypeError(`There is no ${kind} "${unknown}". Use ${known.join(", ")}.`);
}

export function requireAmount(name: string, value: unknown): number {
  if (typeof value === "number" && value >= 0) return value;
  throw new TypeError(`${name} must be a number, 0 or more`);
}
