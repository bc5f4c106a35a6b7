import { getStringWidth, inspect } from "./inspect.ts";

const isObject = (value: unknown): value is Record<string, unknown> =>
  value !== null && (typeof value === "object" || typeof value === "function");

function draw(heads: string[], columns: string[][]): string {
  const widths = columns.map((cells, at) =>
    cells.reduce((widest, cell) => Math.max(widest, getStringWidth(cell)), getStringWidth(heads[at])),
  );
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const row = (cells: string[]) =>
    `│ ${cells.map((cell, at) => cell + " ".repeat(widths[at] - getStringWidth(cell))).join(" │ ")} │`;
  const rows = columns[0].map((_, index) => row(columns.map((cells) => cells[index] ?? "")));
  return [rule("┌", "┬", "┐"), row(heads), rule("├", "┼", "┤"), ...rows, rule("└", "┴", "┘")].join("\n");
}

/** What `console.table` prints. */
export function formatTable(data: object, wanted: string[] | undefined, colors: boolean): string {
  function show(value: unknown): string {
    const isLarge = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, colors });
  }
  if (data instanceof Map || data instanceof Set) {
    const values = [...data.values()].map(show);
    const indices = values.map((_, index) => show(index));
    if (data instanceof Set) return draw(["(iteration index)", "Values"], [indices, values]);
    return draw(["(iteration index)", "Key", "Values"], [indices, [...data.keys()].map(show), values]);
  }
  const columns: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  Object.values(data).forEach((item, index) => {
    if (!isObject(item) && !wanted) primitives[index] = show(item);
    for (const key of wanted ?? (isObject(item) ? Object.keys(item) : [])) {
      columns[key] ??= [];
      if (isObject(item) && Object.hasOwn(item, key)) columns[key][index] = show(item[key]);
    }
  });
  const last = primitives.length > 0 ? [primitives] : [];
  return draw(
    ["(index)", ...Object.keys(columns), ...last.map(() => "Values")],
    [Object.keys(data), ...Object.values(columns), ...last],
  );
}
