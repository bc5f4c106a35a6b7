import type { Linkage } from "@flatplane/interpreter";
import { I32, type ModuleBuilder } from "@flatplane/wasm";

/** The kernel functions that one module calls. Each is imported when it is first used. */
export class KernelImports {
  readonly linkage: Linkage;
  private readonly module: ModuleBuilder;
  private readonly indices = new Map<string, number>();

  constructor(module: ModuleBuilder, linkage: Linkage) {
    this.module = module;
    this.linkage = linkage;
    module.importMemory("env", "memory");
  }

  /** The function must take and give only words. */
  indexOf(name: string): number {
    let index = this.indices.get(name);
    if (index === undefined) {
      const [parameters, results] = this.linkage.wasmTypes[name]
        .split(":")
        .map(({ length }) => Array(length).fill(I32));
      index = this.module.importFunction("kernel", name, parameters, results);
      this.indices.set(name, index);
    }
    return index;
  }
}
