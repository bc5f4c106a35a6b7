import type { httpBinding } from "../node/http.ts";
import type { modulesBinding } from "../node/modules/binding.ts";
import type { windowsPathsBinding } from "../node/windows-paths.ts";
import type { coreBinding } from "./core.ts";
import type { fetchBinding } from "./fetch.ts";
import type { FilesBinding } from "./files.ts";
import type { intlBinding } from "./intl.ts";
import type { dnsBinding, netBinding } from "./net.ts";
import type { processBinding } from "./process.ts";
import type { textBinding } from "./text.ts";
import type { timersBinding } from "./timers.ts";
import type { urlBinding } from "./url.ts";

/** All that the guest side can ask of the host. */
export interface Bindings {
  core: ReturnType<typeof coreBinding>;
  timers: ReturnType<typeof timersBinding>;
  process: ReturnType<typeof processBinding>;
  text: ReturnType<typeof textBinding>;
  intl: ReturnType<typeof intlBinding>;
  url: ReturnType<typeof urlBinding>;
  fetch: ReturnType<typeof fetchBinding>;
  net: ReturnType<typeof netBinding>;
  dns: ReturnType<typeof dnsBinding>;
  /** A REPL gives this. It is called when a line is done, or with the names for a completion. */
  repl: { reply(names: string[]): void };
  files: FilesBinding;
  windowsPaths: ReturnType<typeof windowsPathsBinding>;
  http: ReturnType<typeof httpBinding>;
  modules: ReturnType<typeof modulesBinding>;
}
