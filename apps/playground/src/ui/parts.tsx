/** Small pieces that several views use. */

import type { ComponentChildren } from "preact";
import { LOG_LIMITS, type Logs, type Recording } from "../engine/recording.ts";

export interface ViewProps {
  readonly recording: Recording;
}

export function Badge({ tone, children }: { tone: string; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Empty({ recording, children }: ViewProps & { children: ComponentChildren }) {
  return <p class="empty">{recording.status === "running" ? "Running…" : children}</p>;
}

export function Cut({ recording, log }: ViewProps & { log: keyof Logs }) {
  if (recording[log].length < LOG_LIMITS[log]) return null;
  return <p class="note">Only the first {LOG_LIMITS[log].toLocaleString("en")} were recorded.</p>;
}
