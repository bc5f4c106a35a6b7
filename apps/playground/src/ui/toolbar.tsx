import { useEffect, useState } from "preact/hooks";
import { type Request, TIERS } from "../engine/recording.ts";
import logo from "../logo.svg";
import { SAMPLES } from "../samples/index.ts";
import { VIEWS } from "../views/index.ts";
import { type PageState, toFragment } from "./address.ts";

interface Props {
  readonly state: PageState;
  readonly isRunning: boolean;
  /** Runs the program, after these changes. */
  onRun(changes?: Partial<PageState>): void;
  onStop(): void;
}

const NOTICE_MS = 2500;

function ShareButton({ state }: Pick<Props, "state">) {
  const [notice, setNotice] = useState<string>();
  useEffect(() => {
    const timer = notice ? setTimeout(setNotice, NOTICE_MS, undefined) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  async function share(): Promise<void> {
    history.replaceState(null, "", toFragment(state));
    try {
      await navigator.clipboard.writeText(location.href);
      setNotice("Link copied");
    } catch {
      setNotice("Copy the address");
    }
  }
  return (
    <button type="button" class="share" aria-live="polite" onClick={share}>
      {notice ?? "Share"}
    </button>
  );
}

export function Toolbar({ state, isRunning, onRun, onStop }: Props) {
  const sample = SAMPLES.find(({ source }) => source === state.source);
  function load(name: string): void {
    const { source, view } = SAMPLES.find((each) => each.view === name)!;
    onRun({ source, view, maxTier: TIERS[0] });
  }
  return (
    <header class="toolbar">
      <h1>
        <img src={logo} alt="" width="26" height="26" />
        Flatplane <span>playground</span>
      </h1>
      <label class="samples">
        Sample
        <select value={sample?.view ?? ""} onChange={(event) => load(event.currentTarget.value)}>
          <option value="" disabled hidden>
            Your own program
          </option>
          {SAMPLES.map(({ view, title }) => (
            <option key={view} value={view}>
              {VIEWS[view].title}: {title}
            </option>
          ))}
        </select>
      </label>
      <label>
        Top tier
        <select
          value={state.maxTier}
          onChange={(event) => onRun({ maxTier: event.currentTarget.value as Request["maxTier"] })}
        >
          {TIERS.map((tier) => (
            <option key={tier}>{tier}</option>
          ))}
        </select>
      </label>
      <div class="actions">
        <button
          type="button"
          class="run"
          aria-label="Run"
          aria-keyshortcuts="Control+Enter Meta+Enter"
          onClick={() => onRun()}
        >
          Run <kbd>Ctrl ↵</kbd>
        </button>
        <button type="button" aria-keyshortcuts="Escape" disabled={!isRunning} onClick={onStop}>
          Stop
        </button>
        <ShareButton state={state} />
      </div>
    </header>
  );
}
