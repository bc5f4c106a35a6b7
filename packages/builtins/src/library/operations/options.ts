import { type GuestValue, IsObject } from "../macros.ts";
import { typeError } from "./errors.ts";

/** A property of an argument that must be an object or undefined. https://tc39.es/ecma262/#sec-getoptionsobject */
export function optionOf(options: GuestValue, name: string): GuestValue {
  if (options === undefined) return undefined;
  if (!IsObject(options as unknown)) throw typeError("The options must be an object");
  return options[name];
}
