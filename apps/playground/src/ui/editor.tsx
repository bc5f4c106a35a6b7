import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Links, Span } from "./links.ts";

interface Props {
  readonly source: string;
  readonly pointed: Span | undefined;
  readonly errorLine: number | undefined;
  onEdit(source: string): void;
  onCursor(cursor: Links["cursor"]): void;
}

const setMarks = StateEffect.define<DecorationSet>();
const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function decorate(text: Text, span: Span | undefined, name: string): Range<Decoration>[] {
  if (!span) return [];
  if ("line" in span)
    return span.line > text.lines ? [] : [Decoration.line({ class: name }).range(text.line(span.line).from)];
  const end = Math.min(span.end, text.length);
  return span.start < end ? [Decoration.mark({ class: name }).range(span.start, end)] : [];
}

export function Editor(props: Props) {
  const { source, pointed, errorLine } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current!,
      extensions: [
        lineNumbers(),
        highlightActiveLine(),
        highlightActiveLineGutter(),
        EditorView.lineWrapping,
        history(),
        indentOnInput(),
        bracketMatching(),
        javascript(),
        syntaxHighlighting(classHighlighter),
        // Tab is left to the browser, so that it can leave the editor. The page itself takes Mod-Enter.
        keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap]),
        marks,
        EditorView.contentAttributes.of({ "aria-label": "Program" }),
        EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
          const offset = state.selection.main.head;
          if (docChanged) latest.current.onEdit(state.doc.toString());
          if (docChanged) latest.current.onCursor(undefined);
          else if (selectionSet) latest.current.onCursor({ offset, line: state.doc.lineAt(offset).number });
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current!;
    if (view.state.doc.toString() === source) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: source }, selection: { anchor: 0 } });
    view.scrollDOM.scrollTop = 0;
  }, [source]);

  useEffect(() => {
    const view = editor.current!;
    const { doc } = view.state;
    const shown = decorate(doc, pointed, "pointed");
    const failed = decorate(doc, errorLine ? { line: errorLine } : undefined, "failed");
    view.dispatch({ effects: setMarks.of(Decoration.set([...shown, ...failed], true)) });
    if (shown.length === 0) return;
    // Only the editor scrolls: on a narrow screen the page must stay on the view that is being read.
    const { top, bottom } = view.lineBlockAt(shown[0].from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 2;
  }, [pointed, errorLine]);

  return <div class="editor" ref={parent} />;
}
