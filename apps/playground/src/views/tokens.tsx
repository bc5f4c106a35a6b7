import { LineIndex } from "@flatplane/parser";
import { useRows } from "../ui/listing.tsx";
import { Badge, Empty, type ViewProps } from "../ui/parts.tsx";

const MAX_TOKENS = 5000;

export function TokensView({ recording }: ViewProps) {
  const { source } = recording;
  const tokens = recording.tokens.slice(0, MAX_TOKENS);
  const { list, item } = useRows(tokens.map((span) => ({ span })));
  if (tokens.length === 0) return <Empty recording={recording}>This program has no tokens.</Empty>;

  const places = new LineIndex(source);
  const lines = new Map<number, number[]>();
  const counts = new Map<string, number>();
  for (const [index, { start, type }] of tokens.entries()) {
    const { line } = places.locate(start);
    if (!lines.has(line)) lines.set(line, []);
    lines.get(line)!.push(index);
    counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  return (
    <>
      <div class="controls">
        {[...counts].map(([type, count]) => (
          <Badge key={type} tone={`token-${type}`}>
            {count} {type}
          </Badge>
        ))}
      </div>
      <div class="scroll">
        <div {...list} role="listbox" aria-label="Tokens" class="listing tokens">
          {[...lines].map(([line, indices]) => (
            <div key={line} class="token-line">
              <span class="gutter">{line}</span>
              <div>
                {indices.map((index) => (
                  <span key={index} {...item(index, `token-${tokens[index].type}`)} title={tokens[index].type}>
                    {tokens[index].text}
                  </span>
                ))}
              </div>
            </div>
          ))}
        </div>
        {recording.tokens.length > MAX_TOKENS && <p class="note">The rest are not shown.</p>}
      </div>
    </>
  );
}
