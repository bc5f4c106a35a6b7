import type { Linkage } from "@flatplane/interpreter";
import type { Link, ModuleBuilder } from "@flatplane/wasm";

/** The kernel functions that one module calls. Each is linked when it is first used. */
export class KernelImports {
  readonly linkage: Linkage;
  private readonly module: ModuleBuilder;

  constructor(module: ModuleBuilder, linkage: Linkage) {
    this.module = module;
    this.linkage = linkage;
    module.importMemory("env", "memory");
  }

  linkTo(name: string): Link {
    return this.module.linkFunction("kernel", name, this.linkage.wasmTypes[name]);
  }
}
