import type { CacheState } from "flatplane";
import type { Recording } from "../engine/recording.ts";
import { shapeLabel } from "../ui/format.ts";
import { lineSpan } from "../ui/links.ts";
import { Listing } from "../ui/listing.tsx";
import { Badge, Cut, Empty, type ViewProps } from "../ui/parts.tsx";
import { functionsOf } from "./functions.ts";

interface Site {
  readonly function: string;
  readonly line: number;
  readonly access: string;
  readonly state: CacheState;
  /** What it has met, in order. */
  readonly met: readonly string[];
}

const STATES = ["megamorphic", "polymorphic", "monomorphic", "uninitialized"] as const;

function describeAccess(opcode: string, property: string | undefined): string {
  if (opcode.startsWith("Test")) return opcode === "TestIn" ? "in" : "instanceof";
  return `${opcode.endsWith("Keyed") ? "[ ]" : `.${property}`}${opcode.startsWith("Get") ? "" : " ="}`;
}

/** The events have each cache's history, and are all that there is of a program that was stopped. */
function sitesOf(recording: Recording): Site[] {
  const histories = Map.groupBy(recording.caches, ({ line, column, offset }) => `${line}:${column}:${offset}`);
  return functionsOf(recording).flatMap(({ name, bytecode }) =>
    bytecode.flatMap(({ site, opcode, line, column, offset }): Site[] => {
      if (site?.kind !== "property") return [];
      const history = histories.get(`${line}:${column}:${offset}`) ?? [];
      const shapes = new Map(
        [...history.flatMap(({ shape }) => shape ?? []), ...site.shapes].map((each) => [each.id, each]),
      );
      const met = [...[...shapes.values()].map(shapeLabel), ...site.elements.map((kind) => `${kind} elements`)];
      let state = site.state === "uninitialized" ? (history.at(-1)?.to ?? site.state) : site.state;
      if (state === "uninitialized" && met.length > 0) state = met.length > 1 ? "polymorphic" : "monomorphic";
      return [{ function: name, line, access: describeAccess(opcode, site.property), state, met }];
    }),
  );
}

export function CachesView({ recording }: ViewProps) {
  const sites = sitesOf(recording);
  if (sites.length === 0) return <Empty recording={recording}>This program accesses no property.</Empty>;
  const rows = sites.map(({ function: name, line, access, state, met }) => ({
    span: lineSpan(line),
    content: (
      <>
        <span class="gutter">{line}</span>
        <span class="access">
          <code>{access}</code> <span class="faint">in {name}</span>
        </span>
        <span class="state">
          <Badge tone={state}>{state}</Badge>
        </span>
        <span class="met">
          {met.map((text, index) => (
            <code key={index}>{text}</code>
          ))}
        </span>
      </>
    ),
  }));
  return (
    <>
      <div class="controls">
        {STATES.map((state) => (
          <Badge key={state} tone={state}>
            {sites.filter((site) => site.state === state).length} {state}
          </Badge>
        ))}
      </div>
      <div class="scroll">
        <Listing label="Inline caches" class="table caches" rows={rows} />
        <Cut recording={recording} log="caches" />
      </div>
    </>
  );
}
