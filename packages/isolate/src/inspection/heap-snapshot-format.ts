/** V8's `.heapsnapshot`, as Chrome DevTools reads it: flat arrays of numbers, which `meta` describes. */

import { enumerate } from "@flatplane/layout";

const NODE_TYPES = [
  "hidden",
  "array",
  "string",
  "object",
  "code",
  "closure",
  "regexp",
  "number",
  "native",
  "synthetic",
  "concatenated string",
  "sliced string",
  "symbol",
  "bigint",
  "object shape",
] as const;
const EDGE_TYPES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"] as const;

export type NodeType = (typeof NODE_TYPES)[number];
export type EdgeType = (typeof EDGE_TYPES)[number];

const NodeCode = enumerate(NODE_TYPES);
const EdgeCode = enumerate(EDGE_TYPES);

const META = {
  node_fields: ["type", "name", "id", "self_size", "edge_count", "trace_node_id", "detachedness"],
  node_types: [NODE_TYPES, "string", "number", "number", "number", "number", "number"],
  edge_fields: ["type", "name_or_index", "to_node"],
  edge_types: [EDGE_TYPES, "string_or_number", "node"],
  trace_function_info_fields: ["function_id", "name", "script_name", "script_id", "line", "column"],
  trace_node_fields: ["id", "function_info_index", "count", "size", "children"],
  sample_fields: ["timestamp_us", "last_assigned_id"],
  location_fields: ["object_index", "script_id", "line", "column"],
};
const NODE_FIELDS = META.node_fields.length;
const ITEMS_PER_CHUNK = 65536;

/** Numbers in blocks, since a large heap has more edges than one array can hold. */
class Column {
  private readonly blocks: Uint32Array[] = [];
  length = 0;

  push(...numbers: number[]): void {
    for (const number of numbers) {
      if (this.length % ITEMS_PER_CHUNK === 0) this.blocks.push(new Uint32Array(ITEMS_PER_CHUNK));
      this.blocks[this.blocks.length - 1][this.length++ % ITEMS_PER_CHUNK] = number;
    }
  }

  *text(): Generator<string> {
    for (const [index, block] of this.blocks.entries()) {
      yield (index > 0 ? "," : "") + block.subarray(0, this.length - index * ITEMS_PER_CHUNK).join();
    }
  }
}

/** Takes the nodes in order, each after its edges. */
export class SnapshotWriter {
  private readonly nodes = new Column();
  private readonly edges = new Column();
  private readonly locations = new Column();
  private readonly strings: string[] = [];
  private stringIndices = new Map<string, number>();
  private edgeCount = 0;

  /** Elements and hidden edges have an index, and all others a name. */
  edge(type: EdgeType, name: string | number, toNode: number): void {
    const isIndexed = type === "element" || type === "hidden";
    this.edges.push(EdgeCode[type], isIndexed ? Number(name) : this.intern(`${name}`), toNode * NODE_FIELDS);
    this.edgeCount++;
  }

  /** Of the next node. Both count from zero. */
  location(scriptId: number, line: number, column: number): void {
    this.locations.push(this.nodes.length, scriptId, line, column);
  }

  node(type: NodeType, name: string, bytes: number): void {
    // DevTools takes even ids for the embedder's objects.
    const id = 2 * (this.nodes.length / NODE_FIELDS) + 1;
    this.nodes.push(NodeCode[type], this.intern(name), id, bytes, this.edgeCount, 0, 0);
    this.edgeCount = 0;
  }

  /** DevTools parses the file as it streams in, and looks for the sections in this order. */
  *text(): Generator<string> {
    const counts = { node_count: this.nodes.length / NODE_FIELDS, edge_count: this.edges.length / 3 };
    yield `{"snapshot":${JSON.stringify({ meta: META, ...counts, trace_function_count: 0 })},\n"nodes":[`;
    yield* this.nodes.text();
    yield '],\n"edges":[';
    yield* this.edges.text();
    yield '],\n"trace_function_infos":[],\n"trace_tree":[],\n"samples":[],\n"locations":[';
    yield* this.locations.text();
    yield '],\n"strings":[';
    for (let start = 0; start < this.strings.length; start += ITEMS_PER_CHUNK) {
      yield (start > 0 ? "," : "") + JSON.stringify(this.strings.slice(start, start + ITEMS_PER_CHUNK)).slice(1, -1);
    }
    yield "]}";
  }

  private intern(text: string): number {
    let index = this.stringIndices.get(text);
    if (index === undefined) {
      // A Map has a largest size, and a string may be listed twice.
      if (this.stringIndices.size === 2 ** 22) this.stringIndices = new Map();
      index = this.strings.push(text) - 1;
      this.stringIndices.set(text, index);
    }
    return index;
  }
}
