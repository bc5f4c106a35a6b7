/** The characters that numbers are written with. */

export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
