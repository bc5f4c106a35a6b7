import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Block, Compilation } from "../engine/recording.ts";
import { Code } from "../ui/code.tsx";
import { type Arrow, type Box, CHARACTER_WIDTH, Diagram } from "../ui/diagram.tsx";
import { lineSpan } from "../ui/links.ts";
import { Listing, useRows } from "../ui/listing.tsx";
import type { ViewProps } from "../ui/parts.tsx";
import { WithCompilation } from "./compiled.tsx";

const ROW_HEIGHT = 19;
const BOX_FRAME = { width: 22, height: 32 };
const MAX_COLUMNS = 64;
/** Laying out more takes seconds. */
const MAX_DRAWN_BLOCKS = 150;

const countNodes = (blocks: readonly Block[]): number => blocks.reduce((sum, { nodes }) => sum + nodes.length, 0);
const isGuard = (text: string): boolean => /\b(Check(?!point)|Deoptimize|ToInt32|ToFloat64)/.test(text);

function Graph({ blocks }: { blocks: readonly Block[] }) {
  const nodes = blocks.flatMap((block) => block.nodes);
  const { list, item } = useRows(nodes.map(({ line }) => ({ span: lineSpan(line) })));
  const [value, setValue] = useState<string>();
  const pane = useRef<HTMLDivElement>(null);

  // The entry may lie anywhere across a wide graph.
  useLayoutEffect(() => {
    const entry = blocks.length > 0 && pane.current!.querySelector<HTMLElement>(".box");
    if (entry)
      pane.current!.scrollLeft = entry.offsetLeft - Math.max((pane.current!.clientWidth - entry.offsetWidth) / 2, 8);
  }, [blocks]);

  let count = 0;
  const boxes = blocks.map(({ label, isLoop, nodes }): Box => {
    const columns = Math.min(Math.max(10, ...nodes.map(({ text }) => text.length)), MAX_COLUMNS);
    return {
      width: Math.ceil(columns * CHARACTER_WIDTH) + BOX_FRAME.width,
      height: nodes.length * ROW_HEIGHT + BOX_FRAME.height,
      class: isLoop ? "loop-header" : "",
      content: (
        <>
          <div class="box-title">
            {label} {isLoop && <span>loop</span>}
          </div>
          {nodes.map(({ text }, index) => (
            <div
              key={index}
              {...item(count++, isGuard(text) ? "guard" : "")}
              title={text.length > MAX_COLUMNS ? text : undefined}
              onPointerEnter={() => setValue(/^v\d+/.exec(text)?.[0])}
            >
              <Code text={text} marked={value} />
            </div>
          ))}
        </>
      ),
    };
  });
  const arrows = blocks.flatMap(({ successors }, from) =>
    successors.map(
      (to, index): Arrow => ({
        from,
        to,
        label: successors.length === 2 ? ["true", "false"][index] : undefined,
        class: to <= from ? "back" : "",
      }),
    ),
  );
  return (
    <div class="scroll canvas" ref={pane}>
      <div {...list} role="listbox" aria-label="HIR" onPointerLeave={() => setValue(undefined)}>
        <Diagram boxes={boxes} arrows={arrows} />
      </div>
    </div>
  );
}

function Blocks({ blocks }: { blocks: readonly Block[] }) {
  const rows = blocks.flatMap(({ label, nodes, successors }) => [
    { class: "heading", content: <Code text={`${label} → ${successors.map((to) => blocks[to].label).join(" ")}`} /> },
    ...nodes.map(({ text, line }) => ({ span: lineSpan(line), content: <Code text={text} /> })),
  ]);
  return (
    <div class="scroll">
      <p class="note">This graph has too many blocks to draw, so they are listed.</p>
      <Listing label="HIR" rows={rows} />
    </div>
  );
}

function Stages({ stages }: Pick<Compilation, "stages">) {
  const [chosen, setChosen] = useState(Number.POSITIVE_INFINITY);
  const index = Math.min(chosen, stages.length - 1);
  const { blocks } = stages[index];
  const passes = useRef<HTMLDivElement>(null);
  // On a narrow screen they are one row, and the last is the one shown first.
  useLayoutEffect(() => passes.current!.scrollTo({ left: passes.current!.scrollWidth }), []);
  return (
    <div class="stages">
      <div class="passes" ref={passes} role="radiogroup" aria-label="Pass">
        <div class="passes-title">
          <span>After</span>
          <span>nodes</span>
        </div>
        {stages.map(({ name, blocks }, each) => {
          const change = each === 0 ? 0 : countNodes(blocks) - countNodes(stages[each - 1].blocks);
          return (
            <label key={each}>
              <input type="radio" name="pass" checked={each === index} onChange={() => setChosen(each)} />
              <span>{name}</span>
              {change !== 0 && (
                <small class={change < 0 ? "fewer" : "more"}>{change < 0 ? `−${-change}` : `+${change}`}</small>
              )}
              <small>{countNodes(blocks)}</small>
            </label>
          );
        })}
      </div>
      {blocks.length > MAX_DRAWN_BLOCKS ? <Blocks blocks={blocks} /> : <Graph blocks={blocks} />}
    </div>
  );
}

export function HirView({ recording }: ViewProps) {
  return (
    <WithCompilation recording={recording}>
      {({ stages }, picker) => (
        <>
          <div class="controls">
            {picker}
            <span class="key guard-key">a guard, which may deoptimize</span>
          </div>
          <Stages stages={stages} />
        </>
      )}
    </WithCompilation>
  );
}
