/**
 * A host makes an object for each export of each instance, which takes a millisecond for a thousand. So a large module
 * can export one table of its functions instead, and list their names in a custom section.
 */

import { ByteBuffer } from "./byte-buffer.ts";

/** The name of both the table and the section. */
export const LISTED_FUNCTIONS = "functions";

export function withListedNames(binary: Uint8Array, names: readonly string[]): Uint8Array<ArrayBuffer> {
  const section = new ByteBuffer();
  section.name(LISTED_FUNCTIONS);
  section.bytes(new TextEncoder().encode(names.join(" ")));
  const out = new ByteBuffer(binary.length + section.length + 8);
  out.bytes(binary);
  out.byte(0);
  out.sized(section.view());
  return out.view();
}

const TABLE = Symbol("table");

/** For an instance of the module, gives an object that has each function by its name, from its first use. */
export function functionsByName(module: WebAssembly.Module): (exports: WebAssembly.Exports) => WebAssembly.Exports {
  const [section] = WebAssembly.Module.customSections(module, LISTED_FUNCTIONS);
  if (!section) return (exports) => exports;
  const names = new TextDecoder().decode(section).split(" ");
  const finder = new Proxy(Object.create(null), {
    get(_, name, functions) {
      const index = names.indexOf(name as string);
      if (index < 0) return undefined;
      const value = functions[TABLE].get(index);
      Object.defineProperty(functions, name, { value });
      return value;
    },
  });
  return (exports) => Object.create(finder, { [TABLE]: { value: exports[LISTED_FUNCTIONS] } });
}
