import type { SiteReport } from "flatplane";
import { Code } from "../ui/code.tsx";
import { counted, shapeLabel } from "../ui/format.ts";
import { lineSpan } from "../ui/links.ts";
import { Listing, type Row } from "../ui/listing.tsx";
import { Badge, Empty, type ViewProps } from "../ui/parts.tsx";
import { functionsOf } from "./functions.ts";

function Feedback({ site }: { site: SiteReport }) {
  if (site.kind === "operator")
    return site.types.length > 0 ? <Badge tone="types">{site.types.join(", ")}</Badge> : null;
  if (site.kind === "property" && site.elements.length > 0)
    return <Badge tone="types">{site.elements.join(", ")} elements</Badge>;
  if (site.state === "uninitialized") return null;
  const single = site.kind === "call" ? `${site.callee || "anonymous"}()` : site.shapes.map(shapeLabel).join();
  return <Badge tone={site.state}>{site.state === "monomorphic" ? single : site.state}</Badge>;
}

export function BytecodeView({ recording }: ViewProps) {
  const functions = functionsOf(recording);
  if (functions.length === 0)
    return <Empty recording={recording}>A program with a syntax error has no bytecode.</Empty>;
  const sourceLines = recording.source.split("\n");
  const rows = functions.flatMap(({ name, line, tier, bytecode }): Row[] => [
    {
      class: "heading",
      span: lineSpan(line),
      isLinked: false,
      content: (
        <>
          <strong>{name}</strong>
          <span class="faint">{counted(bytecode.length, "instruction")}</span>
          <Badge tone={tier}>{tier}</Badge>
        </>
      ),
    },
    ...bytecode.flatMap(({ offset, text, line, site }, index): Row[] => {
      const span = lineSpan(line);
      const instruction = (
        <>
          <span class="gutter">{offset}</span>
          <Code text={text} />
          {site && <Feedback site={site} />}
        </>
      );
      const quote = { class: "quote", span, content: sourceLines[line - 1]?.trim() };
      return [...(line === bytecode[index - 1]?.line ? [] : [quote]), { span, content: instruction }];
    }),
  ]);
  return (
    <div class="scroll">
      <Listing label="Bytecode" rows={rows} />
    </div>
  );
}
