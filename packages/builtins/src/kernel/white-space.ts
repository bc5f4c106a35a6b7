import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";

/** WhiteSpace or LineTerminator. https://tc39.es/ecma262/#sec-white-space @inline */
export function isWhiteSpace(unit: i32): boolean {
  if (unit <= 0x20) return unit === 0x20 || lessUnsigned(unit - 0x09, 5);
  if (unit < 0x1680) return unit === 0xa0;
  if (lessUnsigned(unit - 0x2000, 11) || (unit | 1) === 0x2029) return true;
  return unit === 0x1680 || unit === 0x202f || unit === 0x205f || unit === 0x3000 || unit === 0xfeff;
}
