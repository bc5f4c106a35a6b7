import type { Backend, Services } from "../backend.ts";
import { messageTurns } from "./host-turn.ts";
import { realTime } from "./real-time.ts";

/** Real time in a page or a Web Worker, with only the services that it is given. */
export function browserBackend(services: Services = {}): Backend {
  return { ...realTime(messageTurns()), ...services };
}
