/** The bundler numbers a package's function if the importer uses its name too. Programs see the name. */
export function restoreNames(functions: Record<string, object>): void {
  for (const name of Object.keys(functions)) Object.defineProperty(functions[name], "name", { value: name });
}

/** Packages tell the web's classes by `Symbol.toStringTag`. */
export function tagClasses(classes: Record<string, { prototype: object }>): void {
  for (const name of Object.keys(classes))
    Object.defineProperty(classes[name].prototype, Symbol.toStringTag, { value: name, configurable: true });
}
