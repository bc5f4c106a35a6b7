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
  const lines = Map.groupBy(tokens.keys(), (index) => places.locate(tokens[index].start).line);
  const kinds = Map.groupBy(tokens, ({ type }) => type);
  return (
    <>
      <div class="controls">
        {[...kinds].map(([type, { length }]) => (
          <Badge key={type} tone={`token-${type}`}>
            {length} {type}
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
