/** A program that only logs primitives loads nothing more than this file. */

import { bind, load, loaded } from "./host.ts";

const core = bind("core");
const includes = Function.prototype.call.bind(String.prototype.includes);

/** `process.stdout` and `process.stderr`, once they exist: a program may replace their `write`. */
const streamOf = (fd: number) => loaded<typeof import("./process/stdio.ts")>("process/stdio")?.outputs[fd];

/** Node's format, for the arguments that need no `inspect`. */
function formatPrimitives(values: unknown[], colors: boolean): string | undefined {
  if (values.length > 1 && typeof values[0] === "string" && includes(values[0], "%")) return undefined;
  let text = "";
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (index > 0) text += " ";
    if (typeof value === "string") text += value;
    else if (colors) return undefined;
    else if (typeof value === "number") text += value === 0 && 1 / value < 0 ? "-0" : value;
    else if (typeof value === "boolean" || value === undefined || value === null) text += value;
    else if (typeof value === "bigint") text += `${value}n`;
    else return undefined;
  }
  return text;
}

/** Where a console writes. */
export interface Sink {
  readonly colors: boolean;
  write(text: string): void;
}

export interface ConsoleState {
  readonly out: Sink;
  readonly err: Sink;
  indent: string;
  print(sink: Sink, values: unknown[]): void;
}

type Extras = ReturnType<typeof import("./console-extras.ts").createExtras>;

const EXTRAS =
  "assert clear count countReset dir group groupCollapsed groupEnd table time timeEnd timeLog trace Console";

export function createConsole(out: Sink, err: Sink): Console {
  const state: ConsoleState = { out, err, indent: "", print };
  let extras: Extras | undefined;

  function print(sink: Sink, values: unknown[]): void {
    const { colors } = sink;
    const { indent } = state;
    const text =
      formatPrimitives(values, colors) ??
      load<typeof import("./inspect.ts")>("inspect").formatWithOptions({ colors }, ...values);
    sink.write(`${indent === "" ? text : indent + text.replaceAll("\n", `\n${indent}`)}\n`);
  }

  const made: Record<string, unknown> = {
    log: (...values: unknown[]) => print(out, values),
    warn: (...values: unknown[]) => print(err, values),
    error: (...values: unknown[]) => print(err, values),
    info: (...values: unknown[]) => print(out, values),
    debug: (...values: unknown[]) => print(out, values),
    dirxml: (...values: unknown[]) => print(out, values),
  };
  for (const name of EXTRAS.split(" ") as (keyof Extras)[]) {
    // Not an arrow, so that `Console` can be constructed.
    made[name] = function extra(...values: unknown[]): unknown {
      extras ??= load<typeof import("./console-extras.ts")>("console-extras").createExtras(state);
      return Reflect.apply(extras[name], undefined, values);
    };
  }
  Object.defineProperty(made, Symbol.toStringTag, { value: "console", configurable: true });
  return made as unknown as Console;
}

function standardSink(fd: number): Sink {
  return {
    colors: core.colorDepth(fd) > 1,
    write(text) {
      const stream = streamOf(fd);
      if (stream) stream.write(text);
      else core.write(fd, text);
    },
  };
}

export const console = createConsole(standardSink(1), standardSink(2));
