import { bind } from "../host.ts";
import { DOMException } from "./exception.ts";

const host = bind("text");

function checked(result: string | undefined): string {
  if (result === undefined) throw new DOMException("Invalid character", "InvalidCharacterError");
  return result;
}

export const atob = (data: unknown): string => checked(host.fromBase64(`${data}`));
export const btoa = (data: unknown): string => checked(host.toBase64(`${data}`));
