import dagre from "@dagrejs/dagre";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

export interface Box {
  readonly width: number;
  readonly height: number;
  readonly content: ComponentChildren;
  readonly class?: string;
}

export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly label?: string | undefined;
  readonly class?: string;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

/** Of the monospaced font, at the size that boxes use. */
export const CHARACTER_WIDTH = 7.25;

/** A smooth line near the points, which starts and ends on the first and the last. */
function curveThrough(points: readonly Point[]): string {
  const steps = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2];
    const end = index + 3 === points.length ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x} ${y} ${end.x} ${end.y}`;
  });
  return `M${points[0].x} ${points[0].y}${steps.join("")}`;
}

function layOut(plan: string) {
  const [sizes, arrows] = JSON.parse(plan) as [[number, number][], Arrow[]];
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 18, ranksep: 34, edgesep: 14, marginx: 16, marginy: 16 });
  for (const [index, [width, height]] of sizes.entries()) graph.setNode(`${index}`, { width, height });
  for (const [index, { from, to, label }] of arrows.entries()) {
    const room = label ? { width: label.length * CHARACTER_WIDTH + 8, height: 14, labelpos: "c" } : {};
    graph.setEdge(`${from}`, `${to}`, room, `${index}`);
  }
  dagre.layout(graph);
  return graph;
}

/** Boxes of HTML, joined by arrows. */
export function Diagram({ boxes, arrows }: { boxes: Box[]; arrows: Arrow[] }) {
  // Hovering draws it again, and must not lay it out again.
  const plan = JSON.stringify([boxes.map(({ width, height }) => [width, height]), arrows]);
  const graph = useMemo(() => layOut(plan), [plan]);
  const { width, height } = graph.graph();
  return (
    <div class="diagram" style={{ width: `${width}px`, height: `${height}px` }}>
      <svg width={width} height={height} aria-hidden="true">
        <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {arrows.map(({ from, to, label, class: classes }, index) => {
          const { points, x, y } = graph.edge(`${from}`, `${to}`, `${index}`);
          return (
            <g key={index} class={`arrow ${classes ?? ""}`}>
              <path d={curveThrough(points)} marker-end="url(#tip)" />
              {label && (
                <text x={x} y={y}>
                  {label}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      {boxes.map(({ width, height, content, class: classes }, index) => {
        const { x, y } = graph.node(`${index}`);
        const style = {
          left: `${x - width / 2}px`,
          top: `${y - height / 2}px`,
          width: `${width}px`,
          height: `${height}px`,
        };
        return (
          <div key={index} class={`box ${classes ?? ""}`} style={style}>
            {content}
          </div>
        );
      })}
    </div>
  );
}
