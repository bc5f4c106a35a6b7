import { expect, test } from "vitest";
import { Assembler, Label } from "../src/assembler.ts";
import { At, Op, verify } from "../src/index.ts";
import { Limits } from "../src/limits.ts";

function assemble(write) {
  const out = new Assembler(new Limits({}));
  write(out);
  const { constants, feedbackWords, handlers } = out;
  return { code: out.takeCode(), constants, feedbackWords, handlers, flags: 0, parameterCount: 0, registerCount: 5 };
}

const returning = (write) => (out) => {
  write(out);
  out.emit(Op.Return);
};

test.each([
  ["runs off the end", (out) => out.emit(Op.LdaNull)],
  ["reads a dead accumulator", returning(() => {})],
  ["outside of the frame", returning((out) => out.load(5))],
  ["of the wrong kind", returning((out) => out.emit(Op.LdaGlobal, out.constant(1)))],
  ["only the library", returning((out) => out.emit(Op.LdaLibrary, 0))],
  ["does not keep its arguments", returning((out) => out.emit(Op.CreateRest, 0))],
  ["must go forward", (out) => out.emit(Op.Jump, 0)],
  ["must be followed by its jumps", returning((out) => [out.emit(Op.LdaNull), out.emit(Op.Switch, 0, 1)])],
  [
    "entered past its header",
    (out) => {
      const inside = new Label();
      out.emit(Op.LdaNull);
      out.jump(Op.JumpIfNull, inside);
      const header = out.openLoop();
      out.emit(Op.LdaNull);
      out.bind(inside);
      out.closeLoop(header);
    },
  ],
  [
    "two JumpLoops",
    (out) => {
      out.closeLoop(0);
      out.reachable = true;
      out.emit(Op.JumpLoop, -At.JumpLoop.SIZE);
    },
  ],
])("rejects: %s", (message, write) => {
  expect(() => verify(assemble(write))).toThrow(message);
});
