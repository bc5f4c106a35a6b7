/**
 * The engine also parses code that is no whole script: a CommonJS module, or a direct eval in a method. A parser that
 * knows only `sourceType` is given such code inside a function or a class that allows the same things.
 */

import { ParseError } from "./errors.ts";
import type { BlockStatement, FunctionNode, ParseOptions, Parser, PlainParser, Program } from "./types.ts";

interface AnyNode {
  type: string;
  start: number;
  end: number;
  regex?: { pattern: string; flags: string };
}

/** `before` ends with the brace that opens the block. Both are empty for a whole script. */
interface Enclosure {
  readonly before: string;
  readonly after: string;
}

const NODES_PER_POLL = 4096;

function enclosureFor(options: ParseOptions): Enclosure {
  const strict = options.strict ? '"use strict";' : "";
  const async = options.allowAwait ? "async " : "";
  const privateNames = [...new Set(options.privateNames)].map((name) => `#${name};`).join("");
  const enclose = (before: string, after: string): Enclosure => ({
    before: `${strict}(${before}{`,
    after: `\n}${after})`,
  });
  if (options.inClassInitializer) return enclose(`class{${privateNames}f=()=>`, "}");
  if (options.allowSuperCall) return enclose(`class extends f{${privateNames}constructor()`, "}");
  if (privateNames) return enclose(`class{${privateNames}f()`, "}");
  if (options.allowSuperProperty) return enclose("{f()", "}");
  if (options.allowNewTarget) return enclose(`${async}function()`, "");
  if (strict || async || options.allowReturn) return enclose(`${async}()=>`, "");
  return { before: "", after: "" };
}

/** Each node once, with whether it is in any function, and in one that has its own `super` and `new.target`. */
function* walk(root: AnyNode): Generator<[node: AnyNode, inFunction: boolean, inOwnScope: boolean]> {
  const seen = new Set<object>();
  for (const pending: [object, boolean, boolean][] = [[root, false, false]]; pending.length > 0; ) {
    const [node, inFunction, inOwnScope] = pending.pop() as [AnyNode, boolean, boolean];
    if (seen.has(node)) continue;
    seen.add(node);
    if (node.type) yield [node, inFunction, inOwnScope];
    const opens = /^(Function|PropertyDefinition|StaticBlock)/.test(node.type);
    for (const child of Object.values(node)) {
      if (!Array.isArray(child) && typeof child?.type !== "string") continue;
      pending.push([child, inFunction || opens || node.type === "ArrowFunctionExpression", inOwnScope || opens]);
    }
  }
}

/** What the enclosure allows and the options do not. */
function faultOf(node: AnyNode, inFunction: boolean, inOwnScope: boolean, options: ParseOptions): string | undefined {
  if (node.type === "ReturnStatement" && !inFunction && !options.allowReturn) return "Illegal return statement";
  if (inOwnScope) return undefined;
  if (node.type === "Super" && !options.allowSuperProperty && !options.allowSuperCall)
    return "'super' keyword unexpected here";
  const isNewTarget = node.type === "MetaProperty" && (node as { meta?: { name: string } }).meta?.name === "new";
  return isNewTarget && !options.allowNewTarget ? "new.target expression is not allowed here" : undefined;
}

function patternFault({ regex }: AnyNode, { validateRegExp }: ParseOptions): string | undefined {
  try {
    return (regex && (validateRegExp?.(regex.pattern, regex.flags) as string | undefined)) || undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}

/** The parameters and the body of `new Function` must not reach into each other. */
function requireOneFunction({ body }: Program, source: string, parametersEnd: number): void {
  const only = body.length === 1 && body[0].type === "ExpressionStatement" ? body[0].expression : undefined;
  const block = only?.type === "FunctionExpression" ? (only as FunctionNode).body : undefined;
  if (block?.start === source.indexOf("{", parametersEnd) && block.end === source.length - 1) return;
  throw new ParseError("The parameters or the body of a function end too early", parametersEnd, parametersEnd);
}

/** Parsers put an error's offset in `start` or `pos`, and most repeat its line and column in the message. */
function translate(error: unknown, shift: number, length: number): unknown {
  if (!(error instanceof SyntaxError)) return error;
  const { start, pos } = error as { start?: unknown; pos?: unknown };
  const offset = [start, pos, 0].find((each) => typeof each === "number") as number;
  const at = Math.min(Math.max(offset - shift, 0), length);
  return new ParseError(error.message.replace(/^\[[\d:-]+\]: | \(\d+:\d+\)$/, ""), at, at);
}

function parseEnclosed(parser: PlainParser, source: string, options: ParseOptions): Program {
  const { before, after } = enclosureFor(options);
  const text = before ? before + source.replace(/^#!/, "//") + after : source;
  let whole: Program;
  try {
    whole = parser.parse(text, { sourceType: options.sourceType }) as Program;
  } catch (error) {
    throw translate(error, before.length, source.length);
  }
  if (typeof whole?.end !== "number" || whole.type !== "Program")
    throw new TypeError("A parser must return an ESTree Program whose nodes have start and end");
  if (!before) return whole;
  for (const [node] of walk(whole)) {
    if (node.type !== "BlockStatement" || node.start !== before.length - 1) continue;
    const closed = node.end - 1 - before.length;
    if (closed < source.length) throw new ParseError("Unexpected token '}'", closed, closed + 1);
    return { ...whole, start: before.length, end: before.length + source.length, body: (node as BlockStatement).body };
  }
  throw new TypeError("The parser's tree has no block where the source has one");
}

/** Makes a parser that reads only `sourceType`, such as acorn, obey all of ParseOptions but `lazy` and `maxDepth`. */
export function withAllOptions(parser: Parser | PlainParser): Parser {
  if ((parser as Parser).parseFunction) return parser as Parser;
  return {
    parse(source, options) {
      const program = parseEnclosed(parser, source, options);
      const shift = enclosureFor(options).before.length;
      let count = 0;
      for (const [node, inFunction, inOwnScope] of walk(program)) {
        node.start -= shift;
        node.end -= shift;
        const fault = faultOf(node, inFunction, inOwnScope, options) ?? patternFault(node, options);
        if (fault) throw new ParseError(fault, node.start, node.end);
        if (++count % NODES_PER_POLL === 0) options.poll?.(count);
      }
      if (options.parametersEnd !== undefined) requireOneFunction(program, source, options.parametersEnd);
      return program;
    },
  };
}
