/** Joins a relative specifier to its referrer as a path. Any other specifier stands for itself. */
export function joinSpecifier(specifier: string, referrer: string | undefined): string {
  if (!specifier.startsWith("./") && !specifier.startsWith("../")) return specifier;
  const parts = referrer?.split("/").slice(0, -1) ?? [];
  for (const part of specifier.split("/")) {
    const last = parts.at(-1);
    if (part === ".." && last !== undefined && last !== "..") {
      if (last !== "") parts.pop();
    } else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}
