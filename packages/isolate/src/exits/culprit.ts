/** Names the expression that an error is about, as in `user.load(...).name is not a function`. */

import { FunctionFlag } from "@flatplane/bytecode";
import { FixedArray, FunctionInfo, UNDEFINED, type Value } from "@flatplane/layout";
import { type Expression, type ExpressionStatement, parse } from "@flatplane/parser";
import type { Engine } from "../engine/engine.ts";
import { checked } from "../engine/values.ts";

const MAX_SOURCE_LENGTH = 4000;
const MAX_DEPTH = 16;
const UNNAMED = "(intermediate value)";
const PLAIN_PATH = /^[\w$.]+$/;

/** V8's abbreviated form, which has no arguments and no function bodies. */
function print(node: Expression, depth: number): string {
  if (depth > MAX_DEPTH) return UNNAMED;
  const inner = (child: object | null): string => (child ? print(child as Expression, depth + 1) : "");
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "ThisExpression":
      return "this";
    case "Literal":
      return typeof node.value === "string" ? `"${node.value}"` : `${node.raw}`;
    case "ChainExpression":
      return inner(node.expression);
    case "CallExpression":
      return `${inner(node.callee)}(...)`;
    case "MemberExpression": {
      const { object, property, optional } = node;
      const dotted = `${inner(object)}${optional ? "?." : "."}`;
      if (property.type === "PrivateIdentifier") return `${dotted}#${property.name}`;
      if (property.type === "Literal" && typeof property.value === "string") return dotted + property.value;
      return node.computed ? `${optional ? dotted : inner(object)}[${inner(property)}]` : dotted + inner(property);
    }
    case "ArrayExpression":
      return `[${node.elements.map(inner).join()}]`;
    case "ObjectExpression":
      return `{${UNNAMED.repeat(node.properties.length)}}`;
    case "SequenceExpression":
      return `(${node.expressions.map(inner).join(" , ")})`;
    case "BinaryExpression":
    case "LogicalExpression":
      return `(${inner(node.left)} ${node.operator} ${inner(node.right)})`;
    default:
      return UNNAMED;
  }
}

function abbreviate(text: string): string | undefined {
  if (PLAIN_PATH.test(text) && !text.startsWith("super.")) return text;
  const privateNames = text.match(/(?<=#)[\p{ID_Continue}$]+/gu) ?? [];
  try {
    const [statement] = parse(`(${text})`, {
      allowAwait: true,
      allowNewTarget: true,
      allowSuperProperty: true,
      allowSuperCall: true,
      privateNames,
    }).body;
    return print((statement as ExpressionStatement).expression, 0);
  } catch {
    // It means something only where it stands, as `yield` does.
    return undefined;
  }
}

/** What the innermost visible frame was calling or iterating, unless that frame is a built-in's. */
export function culpritText(engine: Engine): Value {
  const { view, sources } = engine;
  const frames = checked(engine.kernel.captureFrames(1, UNDEFINED));
  if (view.load32(frames, FixedArray.length) === 0) return UNDEFINED;
  const info = engine.view.infoOfFunction(view.load(frames, FixedArray.TAIL));
  if (view.load32(info, FunctionInfo.flags) & FunctionFlag.Native) return UNDEFINED;
  const place = sources.positionOf(info, view.load(frames, FixedArray.TAIL, 1) >> 1);
  if (!place || place.start === place.end || place.end - place.start > MAX_SOURCE_LENGTH) return UNDEFINED;
  engine.kernel.charge(place.end - place.start);
  const { text } = sources.of(view.load(info, FunctionInfo.script));
  return engine.values.write(abbreviate(text.slice(place.start, place.end)));
}
