/** Draws reports as an SVG: a bar for Flatplane and a mark for each peer, on a logarithmic scale of speed. */

import { formatSpeed, type Report } from "./report.ts";

/** A longer suite is shown by its mean alone. */
const MAX_ROWS = 16;
const [WIDTH, LEFT, RIGHT, ROW, TOP] = [760, 170, 60, 20, 64];
const TICKS = [1, 2, 4, 8, 16, 32, 64, 128];
const SUBJECT = "flatplane";
const PEERS = ["node", "jitless"];
const COLOURS = { bar: "#3b82c4", mean: "#17568f", text: "#24292f", grid: "#d8dee4", marks: ["#d9822b", "#57606a"] };

interface Row {
  label: string;
  speeds: Record<string, number | undefined>;
  isMean: boolean;
}

const xOf = (speed: number): number =>
  Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * Math.log(speed)) / Math.log(TICKS.at(-1)!));

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

const mark = (x: number, y: number, peer: number): string =>
  `<circle cx="${x}" cy="${y}" r="3.5" fill="white" stroke="${COLOURS.marks[peer]}" stroke-width="2"/>`;

function rowsOf({ suite, speeds, geometricMeans }: Report): Row[] {
  const each = Object.entries(speeds).map(([label, row]) => ({ label, speeds: row, isMean: false }));
  return [...(each.length > MAX_ROWS ? [] : each), { label: `${suite}, mean`, speeds: geometricMeans, isMean: true }];
}

function drawRow({ label, speeds, isMean }: Row, y: number, peers: string[]): string[] {
  const weight = isMean ? ' font-weight="bold"' : "";
  const speed = speeds[SUBJECT] ?? 1;
  const [from, to] = [xOf(1), xOf(speed)].sort((one, other) => one - other);
  return [
    text(LEFT - 14, y + 4, label, `text-anchor="end"${weight}`),
    `<rect x="${from}" y="${y - 7}" width="${to - from}" height="14" fill="${isMean ? COLOURS.mean : COLOURS.bar}"/>`,
    ...peers.flatMap((peer, index) => (speeds[peer] ? [mark(xOf(Math.min(speeds[peer], 140)), y, index)] : [])),
    text(WIDTH - 8, y + 4, formatSpeed(speeds[SUBJECT]), `text-anchor="end"${weight}`),
  ];
}

export function drawChart(reports: Report[]): string {
  const { baseline } = reports[0];
  const engines = new Set(reports.flatMap(({ geometricMeans }) => Object.keys(geometricMeans)));
  const peers = PEERS.filter((peer) => peer !== baseline && engines.has(peer));
  const rows: string[] = [];
  let y = TOP;
  for (const row of reports.flatMap(rowsOf)) {
    rows.push(...drawRow(row, y, peers));
    y += row.isMean ? 1.5 * ROW : ROW;
  }
  const grid = TICKS.flatMap((tick) => [
    `<path d="M${xOf(tick)} ${TOP - 12}V${y - ROW}" stroke="${COLOURS.grid}"/>`,
    text(xOf(tick), TOP - 18, formatSpeed(tick), 'text-anchor="middle"'),
  ]);
  const legend = peers.flatMap((peer, index) => [mark(560 + 90 * index, 18, index), text(570 + 90 * index, 22, peer)]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y}" font-family="sans-serif" font-size="12" fill="${COLOURS.text}">`,
    `<title>Flatplane's speed beside its peers</title><rect width="${WIDTH}" height="${y}" fill="white"/>`,
    text(12, 22, `Flatplane's speed as a multiple of ${baseline}'s`, 'font-size="15" font-weight="bold"'),
    ...legend,
    ...grid,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
