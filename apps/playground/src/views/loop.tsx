import type { Phase } from "flatplane/runtime";
import { useEffect, useRef, useState } from "preact/hooks";
import type { LoopStep, Printed } from "../engine/recording.ts";
import { reveal } from "../ui/listing.tsx";
import { Cut, type ViewProps } from "../ui/parts.tsx";

const PHASES: Readonly<Record<Phase, string>> = {
  timers: "setTimeout and setInterval",
  pending: "callbacks that were put off",
  idle: "work for when nothing waits",
  prepare: "just before waiting",
  poll: "waits, and takes input",
  check: "setImmediate",
  close: "handles that have closed",
};
const PHASE_NAMES = Object.keys(PHASES) as Phase[];
const RING = { centre: 130, radius: 96, stop: 29 };

interface Step {
  /** Undefined while the script itself runs. */
  readonly phase: Phase | undefined;
  readonly iteration: number;
  /** What it did. With none, the phase had nothing to do. */
  action: string | undefined;
  readonly output: Printed[];
}

/** One step for the script, one for each callback or wait, and one for each phase that has neither. */
function stepsOf(events: readonly LoopStep[]): Step[] {
  const steps: Step[] = [{ phase: undefined, iteration: 0, action: "the script runs", output: [] }];
  let first: number | undefined;
  for (const event of events) {
    const last = steps.at(-1)!;
    if (event.type === "output") {
      last.output.push(event);
      continue;
    }
    first ??= event.iteration;
    let action: string | undefined;
    if (event.type === "callback") action = `${event.kind} callback`;
    else if (event.type === "wait" && event.timeout > 0)
      action = event.timeout === Number.POSITIVE_INFINITY ? "waits for an event" : `waits up to ${event.timeout} ms`;
    if (event.type === "phase" || (action && last.action))
      steps.push({ phase: event.phase, iteration: event.iteration - first + 1, action, output: [] });
    else last.action ??= action;
  }
  return steps;
}

function Ring({ phase, iteration }: Step) {
  const { centre, radius, stop } = RING;
  const turn = 360 / PHASE_NAMES.length;
  return (
    <svg
      class="ring"
      viewBox={`0 0 ${2 * centre} ${2 * centre}`}
      role="img"
      aria-label={`Phase: ${phase ?? "none yet"}`}
    >
      <g transform={`translate(${centre} ${centre})`}>
        <circle class="track" r={radius} />
        {PHASE_NAMES.map((name, index) => (
          <g key={name} transform={`rotate(${index * turn})`}>
            <path class="onward" d="M-3-4L3 0L-3 4" transform={`rotate(${turn / 2}) translate(0 ${-radius})`} />
            <g
              class={name === phase ? "stop current" : "stop"}
              transform={`translate(0 ${-radius}) rotate(${-index * turn})`}
            >
              <circle r={stop} />
              <text y={4}>{name}</text>
            </g>
          </g>
        ))}
        <text class="middle" y={5}>
          {phase ? `iteration ${iteration}` : "before the loop"}
        </text>
      </g>
    </svg>
  );
}

export function LoopView({ recording }: ViewProps) {
  const [chosen, setChosen] = useState(0);
  const [showsAll, setShowsAll] = useState(false);
  const steps = stepsOf(recording.steps).filter(({ action, output }) => showsAll || action || output.length > 0);
  const index = Math.min(chosen, steps.length - 1);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => reveal(list.current!.children[index]), [index]);
  const step = steps[index];
  return (
    <>
      <div class="controls">
        <button type="button" aria-disabled={index === 0} onClick={() => setChosen(Math.max(index - 1, 0))}>
          Back
        </button>
        <button type="button" aria-disabled={index === steps.length - 1} onClick={() => setChosen(index + 1)}>
          Step
        </button>
        <input
          type="range"
          aria-label="Position"
          max={steps.length - 1}
          value={index}
          onInput={(event) => setChosen(event.currentTarget.valueAsNumber)}
        />
        <span class="faint">
          {index + 1} of {steps.length}
        </span>
        <label>
          <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} />
          Empty phases
        </label>
      </div>
      <div class="loop">
        <figure>
          <Ring {...step} />
          <figcaption aria-live="polite">
            <strong>{step.phase ?? "script"}</strong> {step.phase ? PHASES[step.phase] : "runs to its end first"}
          </figcaption>
        </figure>
        <div class="scroll">
          <ol ref={list}>
            {steps.map(({ phase, iteration, action, output }, each) => (
              <li key={each} class={each > index ? "future" : ""} aria-current={each === index ? "step" : undefined}>
                <button type="button" tabIndex={-1} onClick={() => setChosen(each)}>
                  <span class="gutter">{iteration || ""}</span>
                  <strong>{phase ?? "script"}</strong>
                  <span class="faint">{action ?? "nothing to do"}</span>
                </button>
                {output.length > 0 && each <= index && <pre>{output.map(({ text }) => text).join("")}</pre>}
              </li>
            ))}
          </ol>
          <Cut recording={recording} log="steps" />
        </div>
      </div>
    </>
  );
}
