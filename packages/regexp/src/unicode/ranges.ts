/** A set of code points as ascending bounds: each even entry starts a range, and the next one is just past its end. */
export type Ranges = readonly number[];

export const EVERYTHING: Ranges = [0, 0x110000];

/** Takes ranges in any order, overlapping or not, and sorts them in place. */
export function fromRanges(ranges: [start: number, end: number][]): Ranges {
  const bounds: number[] = [];
  for (const [start, end] of ranges.sort((left, right) => left[0] - right[0])) {
    const last = bounds.length - 1;
    if (last < 0 || start > bounds[last]) bounds.push(start, end);
    else if (end > bounds[last]) bounds[last] = end;
  }
  return bounds;
}

export function toPairs(set: Ranges): [start: number, end: number][] {
  const pairs: [number, number][] = [];
  for (let at = 0; at < set.length; at += 2) pairs.push([set[at], set[at + 1]]);
  return pairs;
}

function combine(left: Ranges, right: Ranges, keeps: (inLeft: boolean, inRight: boolean) => boolean): Ranges {
  const bounds: number[] = [];
  for (let l = 0, r = 0; l < left.length || r < right.length; ) {
    const bound = r === right.length || (l < left.length && left[l] < right[r]) ? left[l] : right[r];
    if (l < left.length && left[l] === bound) l++;
    if (r < right.length && right[r] === bound) r++;
    if (keeps(l % 2 === 1, r % 2 === 1) !== (bounds.length % 2 === 1)) bounds.push(bound);
  }
  return bounds;
}

export const union = (left: Ranges, right: Ranges): Ranges => combine(left, right, (l, r) => l || r);
export const intersect = (left: Ranges, right: Ranges): Ranges => combine(left, right, (l, r) => l && r);
export const subtract = (left: Ranges, right: Ranges): Ranges => combine(left, right, (l, r) => l && !r);
export const toggle = (left: Ranges, right: Ranges): Ranges => combine(left, right, (l, r) => l !== r);
export const complement = (set: Ranges): Ranges => subtract(EVERYTHING, set);

/** How many of the ascending numbers are at most `point`. */
export function rank(numbers: readonly number[], point: number): number {
  let low = 0;
  for (let high = numbers.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= point) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const contains = (set: Ranges, point: number): boolean => rank(set, point) % 2 === 1;
