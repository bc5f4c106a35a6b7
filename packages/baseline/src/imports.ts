import type { Linkage } from "@flatplane/interpreter";
import { I32, type Link, type ModuleBuilder } from "@flatplane/wasm";

/** The kernel functions that one module calls. Each is linked when it is first used. */
export class KernelImports {
  readonly linkage: Linkage;
  private readonly module: ModuleBuilder;
  private readonly links = new Map<string, Link>();

  constructor(module: ModuleBuilder, linkage: Linkage) {
    this.module = module;
    this.linkage = linkage;
    module.importMemory("env", "memory");
  }

  /** The function must take and give only words. */
  linkTo(name: string): Link {
    let link = this.links.get(name);
    if (link === undefined) {
      const [parameters, results] = this.linkage.wasmTypes[name]
        .split(":")
        .map(({ length }) => Array(length).fill(I32));
      link = this.module.linkFunction("kernel", name, parameters, results);
      this.links.set(name, link);
    }
    return link;
  }
}
