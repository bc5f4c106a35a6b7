import { nodeBackend } from "@flatplane/event-loop/node";
import type { Context } from "@flatplane/isolate";
import { RUNTIME_OPTIONS, type RuntimeOptions } from "../options.ts";
import { requireGrants } from "../permissions.ts";
import { Runtime } from "../runtime.ts";
import { requireKnown } from "../validation.ts";
import { filesBinding } from "./files.ts";
import { httpBinding } from "./http.ts";
import { modulesBinding } from "./modules/binding.ts";
import { fileLoader, type ModuleLoader } from "./modules/loader.ts";
import { PathGrants } from "./paths.ts";
import { standardOutput } from "./stdio.ts";
import { windowsPathsBinding } from "./windows-paths.ts";

export type { ModuleFormat, ModuleLoader } from "./modules/loader.ts";
export { readSource, resolveMain } from "./modules/loader.ts";
export { standardOutput } from "./stdio.ts";

export interface NodeRuntimeOptions extends RuntimeOptions {
  /**
   * The program's main file, or its folder if it has no file. Its own modules load without a permission. Without
   * this, only built-in modules and what `permissions.read` grants will load.
   */
  readonly program?: string;
  /** Takes the place of Node's resolution on the disk, and of its permissions. */
  readonly loader?: ModuleLoader;
  /** Of a `.js` file whose package declares no type. Without this, its syntax decides. */
  readonly defaultFormat?: "module" | "commonjs";
}

/** A runtime with all that Node can give it: files, sockets, HTTP, and modules from the disk. */
export function createNodeRuntime(context: Context, options: NodeRuntimeOptions = {}): Runtime {
  requireKnown("option", options, [...RUNTIME_OPTIONS, "program", "loader", "defaultFormat"]);
  const { output = standardOutput(), backend = nodeBackend(), program, loader, defaultFormat, ...rest } = options;
  const grants = new PathGrants(requireGrants(options.permissions ?? {}));
  const { platform, arch } = process;
  const { chdir } = options.process ?? {};
  function chdirIfGranted(folder: string): void {
    grants.require(["read", "write"], folder, true);
    chdir!(folder);
  }
  return new Runtime(context, {
    ...rest,
    output,
    backend,
    process: { platform, arch, cwd: () => process.cwd(), ...options.process, chdir: chdir && chdirIfGranted },
    bindings: {
      files: (host) => filesBinding(host, grants, output, options.process?.stdin !== undefined),
      http: httpBinding,
      windowsPaths: windowsPathsBinding,
      modules: (host) => modulesBinding(host, loader ?? fileLoader(program, grants, defaultFormat)),
      ...options.bindings,
    },
  });
}
