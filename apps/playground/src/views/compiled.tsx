import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { CodeLine, Compilation } from "../engine/recording.ts";
import { Code } from "../ui/code.tsx";
import { lineSpan } from "../ui/links.ts";
import { Listing } from "../ui/listing.tsx";
import { Empty, type ViewProps } from "../ui/parts.tsx";

/** The choice holds from one of the optimizer's views to the next. */
let lastChoice: { source: string; index: number } | undefined;

/** The function that had most inlined into it shows most. A top level is seldom what a program is about. */
function mostTelling(compilations: readonly Compilation[]): number {
  const weights = compilations.map(({ title, stages }) =>
    title.startsWith("(top level)") ? 0 : stages[0].blocks.flatMap(({ nodes }) => nodes).length,
  );
  return weights.lastIndexOf(Math.max(...weights));
}

interface Props extends ViewProps {
  children(compilation: Compilation, picker: ComponentChildren): ComponentChildren;
}

export function WithCompilation({ recording, children }: Props) {
  const { compilations, source, maxTier } = recording;
  const [chosen, setChosen] = useState(lastChoice?.source === source ? lastChoice.index : undefined);
  const index = Math.min(chosen ?? mostTelling(compilations), compilations.length - 1);
  if (index < 0) {
    return (
      <Empty recording={recording}>
        {maxTier === "optimizer"
          ? "Nothing ran for long enough to be optimized. Call a function in a long loop, or try one of the optimizer's samples."
          : "The optimizer is off. Choose it as the top tier."}
      </Empty>
    );
  }
  function choose(next: number): void {
    lastChoice = { source, index: next };
    setChosen(next);
  }
  const picker = (
    <label>
      Function
      <select value={index} onChange={(event) => choose(Number(event.currentTarget.value))}>
        {compilations.map(({ title }, each) => (
          <option key={each} value={each}>
            {each + 1}. {title}
          </option>
        ))}
      </select>
    </label>
  );
  return <>{children(compilations[index], picker)}</>;
}

function CodeListing({ recording, label, part }: ViewProps & { label: string; part: "lir" | "wasm" }) {
  const rowOf = ({ text, line }: CodeLine, index: number, all: readonly CodeLine[]) => ({
    span: lineSpan(line),
    content: (
      <>
        <span class="gutter">{line === all[index - 1]?.line ? "" : line}</span>
        <Code text={text} />
      </>
    ),
  });
  return (
    <WithCompilation recording={recording}>
      {(compilation, picker) => (
        <>
          <div class="controls">
            {picker}
            <span class="faint">The margin has the source's line.</span>
          </div>
          <div class="scroll">
            <Listing label={label} rows={compilation[part].map(rowOf)} />
          </div>
        </>
      )}
    </WithCompilation>
  );
}

export const LirView = ({ recording }: ViewProps) => <CodeListing recording={recording} label="LIR" part="lir" />;
export const WasmView = ({ recording }: ViewProps) => <CodeListing recording={recording} label="Wasm" part="wasm" />;
