import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { emptyRecording } from "../engine/recording.ts";
import { Session } from "../engine/session.ts";
import { VIEWS } from "../views/index.ts";
import { fromFragment, type PageState, toFragment } from "./address.ts";
import { Editor } from "./editor.tsx";
import { type Links, LinksContext, type Span } from "./links.ts";
import { Output } from "./output.tsx";
import { Tabs } from "./tabs.tsx";
import { Toolbar } from "./toolbar.tsx";

/** The address follows the page after this long, so that a reload loses nothing. */
const SAVE_DELAY_MS = 300;

export function App() {
  const [state, setState] = useState(() => fromFragment(location.hash));
  const [recording, setRecording] = useState(() => emptyRecording(state));
  const [cursor, setCursor] = useState<Links["cursor"]>();
  const [pointed, point] = useState<Span>();
  const session = useMemo(() => new Session(setRecording), []);
  const update = (changes: Partial<PageState>): void => setState((old) => ({ ...old, ...changes }));

  function run(changes: Partial<PageState> = {}): void {
    const { source, maxTier } = { ...state, ...changes };
    update(changes);
    session.run({ source, maxTier });
  }
  const latestRun = useRef(run);
  latestRun.current = run;

  useEffect(() => {
    addEventListener("hashchange", () => latestRun.current(fromFragment(location.hash)));
    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) latestRun.current();
      else if (key === "Escape") session.stop();
    });
    latestRun.current();
  }, [session]);

  useEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, "", toFragment(state)), SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [state]);

  // After an edit, the recording's places are those of another text.
  const isStale = recording.source !== state.source;
  const linkedCursor = isStale ? undefined : cursor;
  const links = useMemo(() => ({ cursor: linkedCursor, point }), [linkedCursor]);
  const { View, caption } = VIEWS[state.view];
  // Typing and pointing must not draw a long listing again.
  const content = useMemo(() => <View key={recording.source} recording={recording} />, [View, recording]);
  return (
    <>
      <Toolbar state={state} isRunning={recording.status === "running"} onRun={run} onStop={() => session.stop()} />
      <main>
        <div class="program">
          <Editor
            source={state.source}
            pointed={isStale ? undefined : pointed}
            errorLine={isStale ? undefined : recording.errorLine}
            onEdit={(source) => update({ source })}
            onCursor={setCursor}
          />
          <Output recording={recording} isStale={isStale} />
        </div>
        <div class="inspector">
          <Tabs view={state.view} onChoose={(view) => update({ view })} />
          <div id="view" role="tabpanel" aria-labelledby={`tab-${state.view}`} class={isStale ? "view stale" : "view"}>
            <p class="caption">{caption}</p>
            <LinksContext.Provider value={links}>{content}</LinksContext.Provider>
          </div>
        </div>
      </main>
    </>
  );
}
