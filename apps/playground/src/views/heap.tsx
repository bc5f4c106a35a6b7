import { ticks } from "d3-array";
import type { CollectionEvent } from "flatplane";
import type { Recording } from "../engine/recording.ts";
import { duration, size } from "../ui/format.ts";
import { Listing } from "../ui/listing.tsx";
import { Badge, Cut, Empty, type ViewProps } from "../ui/parts.tsx";
import { AXIS_HEIGHT, TimeAxis, useTimeScale } from "../ui/time-scale.tsx";

type Sizes = CollectionEvent["after"];

/** From the bottom of the chart up. */
const SPACES = [
  ["fixed", "shapes, bytecode and feedback"],
  ["large", "objects with pages of their own"],
  ["old", "what has survived"],
  ["young", "new objects"],
] as const;
const MIB = 2 ** 20;
const CHART = { left: 52, top: 10, height: 190 };

/** The bytes in the lowest `count` spaces. */
const stacked = (sizes: Sizes, count: number = SPACES.length): number =>
  SPACES.slice(0, count).reduce((sum, [space]) => sum + sizes[space], 0);

function History({ recording, last }: { recording: Recording; last: Sizes }) {
  const scale = useTimeScale(recording, CHART.left);
  const { ref, width, endTime, x } = scale;
  const points = [
    { time: 0, sizes: recording.firstHeap ?? last },
    ...recording.collections.flatMap(({ time, pauseMs, before, after }) => [
      { time: time - pauseMs, sizes: before },
      { time, sizes: after },
    ]),
    { time: endTime, sizes: last },
  ];
  const most = Math.max(...points.map(({ sizes }) => stacked(sizes))) * 1.05;
  const bottom = CHART.top + CHART.height;
  const y = (bytes: number): number => bottom - (bytes / most) * CHART.height;
  const edge = (count: number): string[] => points.map(({ time, sizes }) => `${x(time)},${y(stacked(sizes, count))}`);
  return (
    <div class="chart" ref={ref}>
      <svg width={width} height={bottom + AXIS_HEIGHT} role="img" aria-label="The size of each space over time">
        {ticks(0, most / MIB, 4).map((mib) => (
          <g key={mib}>
            <line x1={CHART.left} x2={x(endTime)} y1={y(mib * MIB)} y2={y(mib * MIB)} />
            <text x={CHART.left - 6} y={y(mib * MIB) + 4} text-anchor="end">
              {mib} MiB
            </text>
          </g>
        ))}
        <TimeAxis scale={scale} top={bottom} />
        {SPACES.map(([space], index) => (
          <polygon
            key={space}
            class={`area ${space}`}
            points={[...edge(index + 1), ...edge(index).reverse()].join(" ")}
          />
        ))}
      </svg>
    </div>
  );
}

export function HeapView({ recording }: ViewProps) {
  const { collections, heap, firstHeap } = recording;
  const last = heap ?? collections.at(-1)?.after ?? firstHeap;
  if (!last) return <Empty recording={recording}>The program was stopped before it began.</Empty>;
  const rows = collections.map(({ time, kind, reason, pauseMs, before, after }) => ({
    content: (
      <>
        <span class="time">{duration(time)}</span>
        <span class="state">
          <Badge tone={kind === "scavenge" || kind === "tenure" ? "young" : "old"}>{kind}</Badge>
        </span>
        <span class="detail">
          {size(stacked(before))} → {size(stacked(after))}{" "}
          <span class="faint">
            in {duration(pauseMs)}, {reason}
          </span>
        </span>
      </>
    ),
  }));
  return (
    <div class="scroll">
      <dl class="spaces">
        {SPACES.toReversed().map(([space, purpose]) => (
          <div key={space} class={space}>
            <dt>{space}</dt>
            <dd>
              <strong>{size(last[space])}</strong> {purpose}
            </dd>
          </div>
        ))}
      </dl>
      <History recording={recording} last={last} />
      {rows.length > 0 ? (
        <Listing label="Collections" class="table" rows={rows} />
      ) : (
        <p class="note">The collector has not run.</p>
      )}
      <Cut recording={recording} log="collections" />
    </div>
  );
}
