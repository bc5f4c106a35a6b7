import type { BytecodeGenerator } from "@flatplane/bytecode";
import type { Collector } from "@flatplane/heap";
import type { Tier, TierHost, TierUpPolicy } from "@flatplane/interpreter";
import type { Parser, PlainParser } from "@flatplane/parser";
import type { Interpreter, Precompiled } from "./build.ts";
import type { Limits } from "./limits.ts";

export interface EngineOptions {
  readonly limits?: Partial<Limits>;
  /** Makes the clock and `Math.random` virtual, so that a program does the same each time. */
  readonly deterministic?: boolean;
  /** Collects and compiles on helper threads too. A page must be cross-origin isolated for that. */
  readonly threads?: boolean;
  readonly parser?: Parser | PlainParser;
  readonly generator?: BytecodeGenerator;
  readonly interpreter?: Interpreter;
  /** For a host that forbids compiling wasm at run time. The isolate then only interprets. */
  readonly precompiled?: Precompiled;
  readonly tiers?: readonly Tier[];
  readonly tierUpPolicy?: TierUpPolicy;
  readonly collector?: Collector;
  /** The command line's engine flags, without their dashes, as in `{ "trace-opt": true, stress: "gc" }`. */
  readonly flags?: TierHost["flags"];
  /** Where print and trace flags write. */
  readonly print?: (text: string) => void;
}
