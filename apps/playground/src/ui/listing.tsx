import type { ComponentChildren } from "preact";
import { useContext, useEffect, useId, useRef, useState } from "preact/hooks";
import { holdsCursor, LinksContext, type Span } from "./links.ts";

export interface Row {
  readonly content: ComponentChildren;
  readonly span?: Span | undefined;
  readonly class?: string;
  /** Overrides whether the row goes with the editor's cursor. */
  readonly isLinked?: boolean;
  /** For a click, Enter and Space. */
  onAction?(): void;
}

interface Props {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly class?: string;
}

const MAX_ROWS = 5000;
const KEY_STEPS: Readonly<Record<string, number>> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  PageUp: -20,
  PageDown: 20,
  Home: -MAX_ROWS,
  End: MAX_ROWS,
};

/** Scrolls the view's own pane, and never the page. */
export function reveal(element: Element | null | undefined): void {
  const pane = element?.closest(".scroll");
  if (!element || !pane) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.left > outer.right - 80) pane.scrollLeft += inner.left - outer.left - 24;
}

/** Keyboard, pointer and cursor for a list of things that have places in the source. It is one stop for Tab. */
export function useRows(rows: readonly Pick<Row, "span" | "isLinked" | "onAction">[]) {
  const { cursor, point } = useContext(LinksContext);
  const [active, setActive] = useState(-1);
  const ref = useRef<HTMLDivElement>(null);
  const id = useId();

  useEffect(() => cursor && reveal(ref.current?.querySelector(".linked")), [cursor]);
  useEffect(() => reveal(document.getElementById(`${id}-${active}`)), [id, active]);
  useEffect(() => () => point(undefined), [point]);

  const choose = (index: number): void => {
    setActive(index);
    point(rows[index]?.span);
  };
  const list = {
    ref,
    role: "listbox" as const,
    tabIndex: 0,
    "aria-activedescendant": rows[active] ? `${id}-${active}` : undefined,
    onMouseLeave: () => point(rows[active]?.span),
    onBlur: () => choose(-1),
    onKeyDown(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in KEY_STEPS) choose(Math.max(0, Math.min(active + KEY_STEPS[event.key], rows.length - 1)));
      else if (event.key === "Enter" || event.key === " ") rows[active]?.onAction?.();
      else return;
      event.preventDefault();
    },
  };
  const item = (index: number, classes = "") => {
    const { span, isLinked = holdsCursor(span, cursor), onAction } = rows[index];
    return {
      id: `${id}-${index}`,
      role: "option" as const,
      "aria-selected": index === active,
      class: `row ${classes}${isLinked ? " linked" : ""}`,
      onMouseEnter: () => point(span),
      onClick() {
        choose(index);
        onAction?.();
      },
    };
  };
  return { list, item };
}

export function Listing({ label, rows, class: classes = "" }: Props) {
  const shown = rows.slice(0, MAX_ROWS);
  const { list, item } = useRows(shown);
  return (
    <>
      <div {...list} role="listbox" aria-label={label} class={`listing ${classes}`}>
        {shown.map((row, index) => (
          <div key={index} {...item(index, row.class)}>
            {row.content}
          </div>
        ))}
      </div>
      {rows.length > MAX_ROWS && (
        <p class="note">{(rows.length - MAX_ROWS).toLocaleString("en")} more rows are not shown.</p>
      )}
    </>
  );
}
