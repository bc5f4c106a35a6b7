/** The host's time zone, and its ways of reading and writing dates. */

const MAX_TIME = 8.64e15;
const MS_PER_DAY = 86_400_000;

const probe = new Date();
// A program tends to ask for several fields of one date.
let lastTime = Number.NaN;
let lastOffset = 0;

/** Local time less UTC, in milliseconds. `getTimezoneOffset` would drop the seconds that old offsets have. */
export function hostZoneOffset(time: number): number {
  if (time === lastTime) return lastOffset;
  probe.setTime(Math.max(-MAX_TIME, Math.min(time, MAX_TIME)));
  const rough = -probe.getTimezoneOffset() * 60_000;
  const clock =
    ((probe.getHours() * 60 + probe.getMinutes()) * 60 + probe.getSeconds()) * 1000 + probe.getMilliseconds();
  const offset = clock - (probe.getTime() % MS_PER_DAY);
  lastOffset = offset + Math.round((rough - offset) / MS_PER_DAY) * MS_PER_DAY;
  lastTime = time;
  return lastOffset;
}

export function parseDate(text: string): number {
  return Date.parse(text);
}

export type DateMethod = "toString" | "toTimeString" | "toISOString";

export function formatDate(time: number, method: DateMethod): string {
  probe.setTime(time);
  return probe[method]();
}
