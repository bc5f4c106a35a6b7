import { bind } from "../host.ts";

interface Entry {
  name: string;
  entryType: "mark" | "measure";
  startTime: number;
  duration: number;
  detail: unknown;
}

interface Span {
  start?: string | number;
  end?: string | number;
  detail?: unknown;
}

const { elapsed } = bind("core");
let entries: Entry[] = [];

function add(entryType: Entry["entryType"], name: string, startTime: number, duration: number, detail: unknown = null) {
  const entry = { name: `${name}`, entryType, startTime, duration, detail };
  entries.push(entry);
  return entry;
}

function timeOf(mark: string | number): number {
  if (typeof mark === "number") return mark;
  const found = entries.findLast((entry) => entry.entryType === "mark" && entry.name === mark);
  if (!found) throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
  return found.startTime;
}

function clear(type: string, name?: string): void {
  entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
}

const getEntries = (): Entry[] => entries.toSorted((left, right) => left.startTime - right.startTime);

export const performance = {
  timeOrigin: Date.now() - elapsed(),
  now: (): number => elapsed(),
  mark: (name: string, options?: Partial<Entry>) =>
    add("mark", name, options?.startTime ?? elapsed(), 0, options?.detail),
  measure(name: string, from?: string | Span, to?: string): Entry {
    const { start = 0, end = elapsed(), detail }: Span = typeof from === "object" ? from : { start: from, end: to };
    return add("measure", name, timeOf(start), timeOf(end) - timeOf(start), detail);
  },
  getEntries,
  getEntriesByType: (type: string) => getEntries().filter((entry) => entry.entryType === type),
  getEntriesByName: (name: string, type?: string) =>
    getEntries().filter((entry) => entry.name === name && (type === undefined || entry.entryType === type)),
  clearMarks: (name?: string) => clear("mark", name),
  clearMeasures: (name?: string) => clear("measure", name),
};
