import { useEffect, useRef } from "preact/hooks";
import { duration } from "./format.ts";
import { Cut, type ViewProps } from "./parts.tsx";

const ENDINGS = { finished: "Finished in", failed: "Failed after", stopped: "Stopped after" };

export function Output({ recording, isStale }: ViewProps & { isStale: boolean }) {
  const { output, status, elapsedMs = 0 } = recording;
  const pane = useRef<HTMLElement>(null);
  const count = output.length;
  useEffect(() => {
    if (count > 0) pane.current!.scrollTop = pane.current!.scrollHeight;
  }, [count]);
  const summary = status === "running" ? "Running…" : `${ENDINGS[status]} ${duration(elapsedMs)}`;
  return (
    <div class="output">
      <header>
        <h2>Output</h2>
        <span role="status" class={`status ${isStale ? "stale" : status}`}>
          {isStale && status !== "running" ? "Edited since the last run" : summary}
        </span>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <section ref={pane} aria-label="Output" tabIndex={0}>
        <pre>
          {output.map(({ text, isError }, index) => (
            <span key={index} class={isError ? "error" : undefined}>
              {text}
            </span>
          ))}
        </pre>
        <Cut recording={recording} log="output" />
      </section>
    </div>
  );
}
