/** Lists of integers as printable text: four bits and a continuation flag to a character. */

const FIRST_DIGIT = 0x3b;
const MORE = 16;

/** Stores each number as its distance from the one `stride` places before it, or whole when `stride` is 0. */
export function pack(numbers: readonly number[], stride = 1): string {
  let text = "";
  numbers.forEach((number, index) => {
    const delta = stride > 0 && index >= stride ? number - numbers[index - stride] : number;
    let rest = (delta << 1) ^ (delta >> 31);
    for (; rest >= MORE; rest >>= 4) text += String.fromCharCode(FIRST_DIGIT + MORE + (rest & 15));
    text += String.fromCharCode(FIRST_DIGIT + rest);
  });
  return text;
}

export function unpack(text: string, stride = 1): number[] {
  const numbers: number[] = [];
  for (let at = 0, bits = 0, shift = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - FIRST_DIGIT;
    bits |= (digit & 15) << shift;
    shift += 4;
    if (digit >= MORE) continue;
    const base = stride > 0 && numbers.length >= stride ? numbers[numbers.length - stride] : 0;
    numbers.push(base + ((bits >> 1) ^ -(bits & 1)));
    bits = shift = 0;
  }
  return numbers;
}
