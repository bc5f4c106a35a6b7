import type { Backend } from "@flatplane/event-loop";
import { GuestError, type SourceLocation } from "@flatplane/isolate";
import { BUILT_INS } from "../../generated/guest.ts";
import { codedError, type Host, requireBytes } from "../binding.ts";
import { type Compiled, compile } from "../compile.ts";

/** Standard output and standard error, by their numbers. */
export interface Output {
  /** Bytes are good only until it returns. */
  write(fd: 1 | 2, data: string | Uint8Array): void;
  terminalSize?(fd: number): { columns: number; rows: number } | undefined;
  /** In bits: 1 is none. */
  colorDepth?(fd: number): number;
}

/** An uncaught value. `text` is its stack, with anything else worth showing. */
export interface Report {
  name: string;
  message: string;
  text: string;
  location: SourceLocation | undefined;
}

export interface Ending {
  exit(status: number): void;
  fail(error: GuestError, status: number): void;
}

interface CoreOptions {
  backend: Backend;
  output: Output;
  ending: Ending;
  ignoresRejections: boolean;
}

function requireName(name: unknown): string {
  if (typeof name === "string" && /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name)) return name;
  throw codedError("ERR_INVALID_ARG_VALUE", "Each parameter must be a name", TypeError);
}

/** The runtime's own frames say nothing of the program. */
const withoutRuntimeFrames = (text: string): string =>
  text.replace(/(\n +at .*\(<anonymous>\))?\n +at .*flatplane:[\w/-]+:\d+:\d+\)?/g, "");

export function coreBinding(host: Host, { backend, output, ending, ignoresRejections }: CoreOptions) {
  const origin = backend.now();
  return {
    write(fd: number, data: string | Uint8Array): void {
      output.write(fd === 2 ? 2 : 1, typeof data === "string" ? data : requireBytes(data));
    },
    terminalSize: (fd: number) => output.terminalSize?.(fd),
    colorDepth: (fd: number): number => output.colorDepth?.(fd) ?? 1,
    builtIns: (): string => BUILT_INS,
    elapsed: (): number => backend.now() - origin,
    fillRandom: (bytes: Uint8Array): void => bytes.set(crypto.getRandomValues(new Uint8Array(bytes.length))),
    randomUuid: (): string => crypto.randomUUID(),
    ignoresRejections: (): boolean => ignoresRejections,
    compileScript: (source: string, filename: string, awaits: boolean): Compiled =>
      compile(host.context, source, { filename, awaits }),
    compileFunction: (source: string, filename: string, parameters: string[]): Compiled =>
      compile(host.context, source, { filename, parameters: Array.from(parameters, requireName) }),
    exit: (status: number) => ending.exit(Number(status)) as never,
    fail({ name, message, text, location }: Report, status: number): void {
      const guestStack = withoutRuntimeFrames(text);
      ending.fail(new GuestError(message, { guestName: name, guestStack, location }), Number(status));
    },
  };
}
