import { VIEWS, type ViewName } from "../views/index.ts";

const NAMES = Object.keys(VIEWS) as ViewName[];
const GROUPS = [...new Set(NAMES.map((name) => VIEWS[name].group))];

export function Tabs({ view, onChoose }: { view: ViewName; onChoose(view: ViewName): void }) {
  function onKeyDown(event: KeyboardEvent): void {
    const at = NAMES.indexOf(view);
    const index = { ArrowLeft: at - 1, ArrowRight: (at + 1) % NAMES.length, Home: 0, End: -1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    onChoose(NAMES.at(index)!);
    document.getElementById(`tab-${NAMES.at(index)}`)!.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {GROUPS.map((group) => (
        <div key={group} class="tab-group" role="presentation">
          <span aria-hidden="true">{group}</span>
          {NAMES.filter((name) => VIEWS[name].group === group).map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              id={`tab-${name}`}
              aria-selected={name === view}
              aria-controls="view"
              tabIndex={name === view ? 0 : -1}
              onClick={() => onChoose(name)}
            >
              {VIEWS[name].title}
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}
