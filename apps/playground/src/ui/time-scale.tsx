import { ticks } from "d3-array";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Recording } from "../engine/recording.ts";

const RIGHT_MARGIN = 12;
const TICK_SPACING = 90;
/** Half the width of a label, so that the last one is not cut off. */
const LABEL_REACH = 24;
export const AXIS_HEIGHT = 24;

/** Lays a run's time across the element that is given `ref`, from `left` on. A running program ends at its last event. */
export function useTimeScale({ elapsedMs = 0, changes, collections }: Recording, left: number) {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(ref.current!);
    return () => observer.disconnect();
  }, []);
  const endTime = Math.max(elapsedMs, changes.at(-1)?.time ?? 0, collections.at(-1)?.time ?? 0, 1);
  const span = Math.max(width - left - RIGHT_MARGIN, 1);
  const x = (time: number): number => left + (time / endTime) * span;
  return { ref, width, endTime, x, times: ticks(0, endTime, Math.max(span / TICK_SPACING, 1)) };
}

export function TimeAxis({ scale: { times, x, width }, top }: { scale: ReturnType<typeof useTimeScale>; top: number }) {
  return (
    <g>
      {times.map((time) => (
        <text key={time} x={Math.min(x(time), width - LABEL_REACH)} y={top + 16} text-anchor="middle">
          {time} ms
        </text>
      ))}
    </g>
  );
}
