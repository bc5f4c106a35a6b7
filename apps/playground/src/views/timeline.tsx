import type { CodeChange, Recording, Timed } from "../engine/recording.ts";
import { counted, duration, shortened } from "../ui/format.ts";
import { lineSpan } from "../ui/links.ts";
import { Listing } from "../ui/listing.tsx";
import { Badge, Cut, Empty, type ViewProps } from "../ui/parts.tsx";
import { AXIS_HEIGHT, TimeAxis, useTimeScale } from "../ui/time-scale.tsx";
import { functionsOf } from "./functions.ts";

const MAX_LANES = 12;
const LANE_HEIGHT = 30;
const BAR_HEIGHT = 16;
const NAMES_WIDTH = 108;
const MAX_NAME_LENGTH = 14;

/**
 * The stretches of time that a function spent in each tier. Code survives a rare deoptimization, so one counts as a
 * fall only if the function did not keep that code.
 */
function stretchesOf(changes: readonly Timed<CodeChange>[], endTime: number, endsOptimized: boolean) {
  const lastCompiled = changes.findLastIndex(({ kind }) => kind === "optimized");
  let below = "interpreter";
  const starts = [{ time: 0, tier: below }];
  for (const [index, { kind, time }] of changes.entries()) {
    if (kind === "deoptimized" && index > lastCompiled && endsOptimized) continue;
    if (kind === "baseline") below = kind;
    starts.push({ time, tier: kind === "deoptimized" ? below : kind });
  }
  return starts.map((start, index) => ({ ...start, end: starts[index + 1]?.time ?? endTime }));
}

function Lanes({ recording }: { recording: Recording }) {
  const scale = useTimeScale(recording, NAMES_WIDTH);
  const { ref, width, endTime, x } = scale;
  const lanes = [...Map.groupBy(recording.changes, (change) => change.function)].slice(0, MAX_LANES);
  const optimized = new Set(functionsOf(recording).flatMap(({ name, tier }) => (tier === "optimized" ? [name] : [])));
  const y = (lane: number): number => lane * LANE_HEIGHT + 10;
  const bottom = y(lanes.length + 1) - 6;
  return (
    <div class="chart" ref={ref}>
      <svg width={width} height={bottom + AXIS_HEIGHT} role="img" aria-label="Each function's tier over time">
        {scale.times.map((time) => (
          <line key={time} x1={x(time)} x2={x(time)} y1={0} y2={bottom} />
        ))}
        <TimeAxis scale={scale} top={bottom} />
        {[...lanes.map(([name]) => name), "collector"].map((name, lane) => (
          <text key={lane} class="lane" x={0} y={y(lane) + 12}>
            {shortened(name, MAX_NAME_LENGTH)}
          </text>
        ))}
        {lanes.map(([name, changes], lane) => (
          <g key={name} transform={`translate(0 ${y(lane)})`}>
            {stretchesOf(changes, endTime, optimized.has(name)).map(({ time, end, tier }, index) => (
              <rect
                key={index}
                class={`bar ${tier}`}
                x={x(time)}
                width={Math.max(x(end) - x(time), 1)}
                height={BAR_HEIGHT}
              />
            ))}
            {changes
              .filter(({ kind }) => kind === "deoptimized")
              .map(({ time, detail }, index) => (
                <path key={index} class="fall" d={`M${x(time)} 0l-5-8h10zv${BAR_HEIGHT}`}>
                  <title>{detail}</title>
                </path>
              ))}
          </g>
        ))}
        {recording.collections.map(({ time, pauseMs }, index) => (
          <rect
            key={index}
            class="bar collection"
            x={x(time - pauseMs)}
            y={y(lanes.length)}
            width={Math.max(x(pauseMs) - x(0), 1.5)}
            height={BAR_HEIGHT}
          />
        ))}
      </svg>
    </div>
  );
}

export function TimelineView({ recording }: ViewProps) {
  const { changes, collections } = recording;
  if (changes.length + collections.length === 0)
    return <Empty recording={recording}>This program ended before anything was compiled or collected.</Empty>;
  const rows = changes.map(({ time, kind, function: name, line, detail }) => ({
    span: lineSpan(line),
    content: (
      <>
        <span class="time">{duration(time)}</span>
        <span class="state">
          <Badge tone={kind}>{kind}</Badge>
        </span>
        <span class="detail">
          <code class="subject">{name}</code>
          <span class={kind === "deoptimized" ? "" : "faint"}>
            {detail.split("`").map((piece, index) => (index % 2 === 0 ? piece : <code key={index}>{piece}</code>))}
          </span>
        </span>
      </>
    ),
  }));
  return (
    <>
      <div class="controls">
        {["interpreter", "baseline", "optimized", "deoptimized"].map((tone) => (
          <span key={tone} class={`key ${tone}`}>
            {tone}
          </span>
        ))}
        <span class="key collection">{counted(collections.length, "pause")}</span>
      </div>
      <div class="scroll">
        <Lanes recording={recording} />
        <Listing label="Changes of tier" class="table" rows={rows} />
        <Cut recording={recording} log="changes" />
      </div>
    </>
  );
}
