/** The page's state, as the fragment of its address. A fragment is never sent to the server. */

import LZString from "lz-string";
import { type Request, TIERS } from "../engine/recording.ts";
import { SAMPLES } from "../samples/index.ts";
import { VIEWS, type ViewName } from "../views/index.ts";

export interface PageState extends Request {
  readonly view: ViewName;
}

export function toFragment({ source, maxTier, view }: PageState): string {
  const sample = SAMPLES.find((each) => each.source === source);
  const program: [string, string] = sample
    ? ["sample", sample.view]
    : ["code", LZString.compressToEncodedURIComponent(source)];
  return `#${new URLSearchParams([["view", view], ["tier", maxTier], program])}`;
}

function decode(code: string): string | undefined {
  try {
    return LZString.decompressFromEncodedURIComponent(code) ?? undefined;
  } catch {
    return undefined;
  }
}

export function fromFragment(fragment: string): PageState {
  const fields = new URLSearchParams(fragment.slice(1));
  const sample = SAMPLES.find(({ view }) => view === fields.get("sample")) ?? SAMPLES[0];
  const code = fields.get("code");
  const view = fields.get("view") ?? "";
  return {
    source: code === null ? sample.source : (decode(code) ?? "// The program in this link is damaged or cut short.\n"),
    maxTier: TIERS.find((tier) => tier === fields.get("tier")) ?? TIERS[0],
    view: Object.hasOwn(VIEWS, view) ? (view as ViewName) : sample.view,
  };
}
