import { useContext, useState } from "preact/hooks";
import { holdsCursor, LinksContext } from "../ui/links.ts";
import { Listing, type Row } from "../ui/listing.tsx";
import { Empty, type ViewProps } from "../ui/parts.tsx";

const MAX_INDENT = 40;

export function TreeView({ recording }: ViewProps) {
  const { tree } = recording;
  const { cursor } = useContext(LinksContext);
  const [folded, setFolded] = useState<readonly number[]>([]);
  if (tree.length === 0) return <Empty recording={recording}>A program with a syntax error has no tree.</Empty>;

  const visible: number[] = [];
  let hiddenBelow = Number.POSITIVE_INFINITY;
  for (const [index, { depth }] of tree.entries()) {
    if (depth > hiddenBelow) continue;
    hiddenBelow = folded.includes(index) ? depth : Number.POSITIVE_INFINITY;
    visible.push(index);
  }
  const innermost = visible.findLast((index) => holdsCursor(tree[index], cursor));
  const rows = visible.map((index): Row => {
    const node = tree[index];
    const isFolded = folded.includes(index);
    const hasChildren = tree[index + 1]?.depth > node.depth;
    return {
      span: node,
      isLinked: index === innermost,
      onAction: () => setFolded(isFolded ? folded.filter((each) => each !== index) : [...folded, index]),
      content: (
        <>
          <span class="indent" style={{ width: `${Math.min(node.depth, MAX_INDENT) * 14}px` }} />
          <span class={hasChildren ? `twisty ${isFolded ? "folded" : "open"}` : "twisty"} />
          {node.field && <span class="faint">{node.field}</span>}
          <span class="operation">{node.type}</span>
          <span class={node.type === "Literal" ? "tok-string" : "register"}>{node.detail}</span>
        </>
      ),
    };
  });
  return (
    <div class="scroll">
      <Listing label="Syntax tree" class="tree" rows={rows} />
    </div>
  );
}
