import type { Engine } from "./engines.ts";

export interface Benchmark {
  name: string;
  /** A name that selects it together with its other sizes. */
  family?: string;
  /** Whether `--core` selects it. */
  core?: boolean;
  /** Classic scripts by file name. They are written out before `measure` is called. */
  scripts?(): Record<string, string>;
  /** Milliseconds for one unit of work, or undefined where the engine cannot do it. Throws on a wrong result. */
  measure(engine: Engine, scriptFolder: string): Promise<number | undefined>;
}

/** Each file in `suites/` exports the benchmarks of the suite that it names. */
export interface SuiteModule {
  benchmarks: Benchmark[];
}
