import type { TierHost } from "@flatplane/interpreter";
import type { Value } from "@flatplane/layout";
import type { Origin } from "../hir/graph.ts";

/** The most of a guest's text that a report quotes. */
export const MAX_EXCERPT = 40;

/** The library has no source, so its places count as those of its caller. */
export function inGuestCode(origin: Origin): Origin {
  const { isLibrary, caller } = origin.activation;
  return isLibrary && caller !== null ? inGuestCode(caller) : origin;
}

export function locate(host: TierHost, origin: Origin): ReturnType<TierHost["locate"]> {
  const { activation, offset } = inGuestCode(origin);
  return host.locate(host.view.infoOfFeedback(activation.feedback as Value), offset);
}
