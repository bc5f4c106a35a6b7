import type { KernelSignature } from "@flatplane/interpreter";
import { readSignatures, type Signature } from "@flatplane/kernel-compiler";
import { packageFile } from "./paths.ts";

/** The first of these that exports a name supplies it. */
const KERNEL_PACKAGES = ["isolate", "builtins", "interpreter", "regexp", "objects", "heap", "layout"];

export interface KernelFunction {
  readonly signature: Signature;
  readonly file: string;
}

const takesOnlyScalars = ({ parameters }: Signature): boolean =>
  parameters.every(({ type }) => type === "i32" || type === "f64" || type === "boolean");

function describe({ name, parameters, resultName }: Signature, count = parameters.length): KernelSignature {
  return { name, parameters: parameters.slice(0, count).map(({ typeName }) => typeName), result: resultName };
}

/** The kernel's public functions, and numbers for those that the library uses. */
export class KernelTables {
  readonly functions = new Map<string, KernelFunction>();
  readonly intrinsics: KernelSignature[] = [];
  readonly entries: (KernelSignature | null)[] = [null];
  private readonly ambiguous = new Set<string>();

  constructor() {
    for (const name of KERNEL_PACKAGES) this.addExportsOf(packageFile(name, "src/kernel/index.ts"), true);
  }

  intrinsicIndex(name: string, count: number): number | undefined {
    if (this.ambiguous.has(name)) throw new Error(`The library calls kernel.${name}, which two packages export`);
    const signature = this.functions.get(name)?.signature;
    if (!signature || count > signature.parameters.length) return undefined;
    const known = this.intrinsics.findIndex((other) => other.name === name && other.parameters.length === count);
    return known >= 0 ? known : this.intrinsics.push(describe(signature, count)) - 1;
  }

  entryIndex(name: string, from: string): number | undefined {
    if (!this.functions.has(name) && !from.startsWith("@")) this.addExportsOf(from);
    const signature = this.functions.get(name)?.signature;
    if (!signature) return undefined;
    const known = this.entries.findIndex((other) => other?.name === name);
    return known >= 0 ? known : this.entries.push(describe(signature)) - 1;
  }

  private addExportsOf(file: string, isIndex = false): void {
    for (const signature of readSignatures(file).filter(takesOnlyScalars)) {
      if (!this.functions.has(signature.name)) this.functions.set(signature.name, { signature, file });
      else if (isIndex) this.ambiguous.add(signature.name);
    }
  }
}
