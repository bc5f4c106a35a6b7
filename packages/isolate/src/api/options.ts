import { DEFAULT_LIMITS } from "../engine/limits.ts";

const OF_ISOLATE =
  "limits deterministic threads precompiled flags print parser generator interpreter tiers tierUpPolicy collector".split(
    " ",
  );

const OPTIONS = {
  "an isolate": OF_ISOLATE,
  "a context": ["globals", "modules"],
  "a function": ["filename", "parameters", "awaits", "codeCache"],
  "a call": ["limits", "signal", "filename"],
  evaluate: ["globals", "modules", "filename", ...OF_ISOLATE],
};

/** What other sandboxes call their limits, and ours out of their place. */
const LIMIT_NAMES = ["limit", "timeout", "memoryLimit", ...Object.keys(DEFAULT_LIMITS)];

function adviceOn(name: string, known: string[]): string {
  if (LIMIT_NAMES.includes(name)) return `Use limits: { ${Object.keys(DEFAULT_LIMITS).join(", ")} }`;
  const owners = Object.entries(OPTIONS).flatMap(([owner, names]) => (names.includes(name) ? owner : []));
  return owners.length > 0 ? `Give it to ${owners.join(" or ")}` : `Use ${known.join(", ")}`;
}

/** An option that was ignored could leave a guest with more than was meant. */
export function requireOptions(options: object, owner: keyof typeof OPTIONS): void {
  if (typeof options !== "object" || options === null)
    throw new TypeError(`The options of ${owner} must be an object, not ${options === null ? null : typeof options}`);
  const known = OPTIONS[owner];
  for (const name of Object.keys(options)) {
    if (!known.includes(name))
      throw new TypeError(`There is no option "${name}" for ${owner}. ${adviceOn(name, known)}.`);
  }
}

/** A Map's entries are not properties, so nothing in one would be seen. */
export function requireRecord(value: unknown, name: string): void {
  if (typeof value !== "object" || Symbol.iterator in Object(value))
    throw new TypeError(`The ${name} must be the properties of an object`);
}
