/** The host's time zone, and its ways of reading and writing dates. */

const MAX_TIME = 8.64e15;
const MS_PER_DAY = 86_400_000;

const probe = new Date();
/** No zone changes its offset and changes it back within this time: the shortest summer time lasted a week. */
const SPAN = 6 * MS_PER_DAY;
const MAX_KNOWN_SPANS = 4096;

/** By the number of the span: its offset, or null if that changes within it. */
const offsetsOfSpans = new Map<number, number | null>();

/** `getTimezoneOffset` would drop the seconds that old offsets have. */
function measureOffset(time: number): number {
  probe.setTime(Math.max(-MAX_TIME, Math.min(time, MAX_TIME)));
  const rough = -probe.getTimezoneOffset() * 60_000;
  const clock =
    ((probe.getHours() * 60 + probe.getMinutes()) * 60 + probe.getSeconds()) * 1000 + probe.getMilliseconds();
  const offset = clock - (probe.getTime() % MS_PER_DAY);
  return offset + Math.round((rough - offset) / MS_PER_DAY) * MS_PER_DAY;
}

/** Local time less UTC, in milliseconds. */
export function hostZoneOffset(time: number): number {
  const span = Math.floor(time / SPAN) | 0;
  let offset = offsetsOfSpans.get(span);
  if (offset === undefined) {
    const first = measureOffset(span * SPAN);
    offset = first === measureOffset((span + 1) * SPAN) ? first : null;
    if (offsetsOfSpans.size === MAX_KNOWN_SPANS) forgetZone();
    offsetsOfSpans.set(span, offset);
  }
  return offset ?? measureOffset(time);
}

/** The host may move to another zone between two calls of a guest. */
export function forgetZone(): void {
  if (offsetsOfSpans.size > 0) offsetsOfSpans.clear();
}

export function parseDate(text: string): number {
  return Date.parse(text);
}

export type DateMethod = "toString" | "toDateString" | "toTimeString" | "toUTCString" | "toISOString";

export function formatDate(time: number, method: DateMethod): string {
  probe.setTime(time);
  return probe[method]();
}
