import { At, decode, OPCODE_LAYOUTS, Op } from "@flatplane/bytecode";

/** The whole function, or one loop. In wasm it is a block for each of its jump targets, and a loop for each child. */
export interface Region {
  readonly start: number;
  /** The offset of a loop's JumpLoop. */
  readonly last: number;
  readonly children: Region[];
  /** The offsets that forward jumps reach, at this level. The header of a child is at this level. */
  readonly targets: Set<number>;
}

const JUMPS = OPCODE_LAYOUTS.map(({ byName }) => "target" in byName);

export function findRegions(bytecode: Uint8Array): Region {
  const targets = new Set<number>();
  // A loop closes after those inside it, which are then the last on this list.
  const outermost: Region[] = [];
  for (const at = decode(bytecode); !at.done; at.advance()) {
    if (at.op === Op.Switch) targets.add(at.next + at.operand("count") * At.Jump.SIZE);
    if (!JUMPS[at.op]) continue;
    const target = at.operand("target");
    if (at.op !== Op.JumpLoop) {
      targets.add(target);
      continue;
    }
    const children = outermost.splice(outermost.findLastIndex(({ start }) => start < target) + 1);
    outermost.push({ start: target, last: at.offset, children, targets: new Set(children.map(({ start }) => start)) });
  }
  const whole = {
    start: 0,
    last: bytecode.length,
    children: outermost,
    targets: new Set(outermost.map(({ start }) => start)),
  };
  for (const target of targets) {
    let region: Region = whole;
    for (let inner: Region | undefined = whole; inner; ) {
      region = inner;
      inner = region.children.find(({ start, last }) => target > start && target <= last);
    }
    region.targets.add(target);
  }
  return whole;
}
