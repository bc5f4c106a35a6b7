import type { ShapeReport } from "flatplane";
import { useContext } from "preact/hooks";
import type { Recording } from "../engine/recording.ts";
import { type Arrow, type Box, CHARACTER_WIDTH, Diagram } from "../ui/diagram.tsx";
import { shortened } from "../ui/format.ts";
import { LinksContext, lineSpan } from "../ui/links.ts";
import { useRows } from "../ui/listing.tsx";
import { Cut, Empty, type ViewProps } from "../ui/parts.tsx";

const MAX_SHAPES = 200;
const MAX_LABEL_LENGTH = 18;

interface ShapeNode {
  readonly shape: ShapeReport;
  readonly parent: ShapeNode | undefined;
  readonly notes: Set<string>;
  /** The lines whose caches have met it. */
  readonly lines: Set<number>;
}

/** The shapes that the program's caches met or that it spelt out, each after its ancestors. The rest are the runtime's. */
function gather({ source, shapes, caches }: Recording): ShapeNode[] {
  const known = new Map([...shapes, ...caches].flatMap(({ shape }) => (shape ? [[shape.id, shape]] : [])));
  const nodes = new Map<number | string, ShapeNode>();

  function nodeOf(shape: ShapeReport, key: number | string = shape.id): ShapeNode {
    let node = nodes.get(key);
    if (node) return node;
    let parent: ShapeNode | undefined;
    if (shape.properties.length > 0) {
      // A shape from before the program began has no event, but its child says what it is.
      const inferred = { ...shape, parent: undefined, properties: shape.properties.slice(0, -1) };
      const parentKey = shape.parent ?? `${shape.className} ${inferred.properties}`;
      parent = nodeOf(known.get(parentKey as number) ?? inferred, parentKey);
    }
    node = { shape, parent, notes: new Set(), lines: new Set() };
    nodes.set(key, node);
    return node;
  }

  const words = new Set(source.match(/[#\p{ID_Continue}$]+/gu));
  const isOwn = ({ properties, isDictionary }: ShapeReport): boolean =>
    !isDictionary && properties.length > 0 && properties.every((name) => words.has(name));
  for (const { kind, shape } of shapes) if (kind === "transition" && isOwn(shape)) nodeOf(shape);
  for (const { shape, line, opcode } of caches) {
    if (shape && (nodes.has(shape.id) || (shape.properties.length > 0 && /^(Set|Define)/.test(opcode)) || isOwn(shape)))
      nodeOf(shape).lines.add(line);
  }
  for (const event of shapes) {
    const notes = nodes.get(event.shape.id)?.notes;
    if (event.kind === "widened") notes?.add(`widened to ${event.representation}`);
    if (event.kind === "dictionary" && event.property) notes?.add("left for a dictionary");
  }
  return [...nodes.values()];
}

const short = (name: string): string => shortened(name, MAX_LABEL_LENGTH);

export function ShapesView({ recording }: ViewProps) {
  const { cursor } = useContext(LinksContext);
  const all = gather(recording);
  const nodes = all.slice(0, MAX_SHAPES);
  const { list, item } = useRows(
    nodes.map(({ lines }) => ({ span: lineSpan([...lines][0]), isLinked: lines.has(cursor?.line ?? 0) })),
  );
  if (nodes.length === 0) return <Empty recording={recording}>This program gave no object a property.</Empty>;

  const boxes = nodes.map(({ shape, parent, notes }, index): Box => {
    const names = shape.properties.length > 3 ? ["…", ...shape.properties.slice(-2)] : shape.properties;
    const title = parent ? `{${names.map(short).join(", ")}}` : short(shape.className);
    const columns = Math.max(title.length, ...[...notes].map((note) => note.length * 0.85));
    return {
      width: Math.ceil(columns * CHARACTER_WIDTH) + 26,
      height: 30 + 16 * notes.size,
      class: parent ? "shape" : "shape root",
      content: (
        <div {...item(index)} title={`${shape.className} {${shape.properties.join(", ")}}`}>
          <code>{title}</code>
          {[...notes].map((note) => (
            <small key={note}>{note}</small>
          ))}
        </div>
      ),
    };
  });
  const arrows = nodes.flatMap(({ parent, shape }, to): Arrow[] =>
    parent ? [{ from: nodes.indexOf(parent), to, label: `+${short(shape.properties.at(-1)!)}` }] : [],
  );
  return (
    <div class="scroll canvas">
      <div {...list} role="listbox" aria-label="Shapes">
        <Diagram boxes={boxes} arrows={arrows} />
      </div>
      {all.length > MAX_SHAPES && <p class="note">{all.length - MAX_SHAPES} more shapes are not shown.</p>}
      <Cut recording={recording} log="shapes" />
    </div>
  );
}
