const WORDS = /("(?:[^"\\]|\\.)*"|;.*|[\w$.<>@-]+)/;

function classOfWord(word: string): string {
  if (word[0] === '"') return "tok-string";
  if (word[0] === ";") return "tok-comment";
  if (/^-?\d|^(true|false|null|undefined)$/.test(word)) return "tok-number";
  if (/^([vifar]\d+|\$.+|<.+>)$/.test(word)) return "register";
  if (/^(b\d+|@\d+|exit\d+)$/.test(word)) return "target";
  return /^[A-Z]|^[a-z0-9]+\.\w/.test(word) ? "operation" : "plain";
}

/** A line of bytecode, HIR, LIR or wasm, in colour. `marked` is a word to pick out. */
export function Code({ text, marked }: { text: string; marked?: string | undefined }) {
  const pieces = text.split(WORDS).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} class={`${classOfWord(piece)}${piece === marked ? " marked" : ""}`}>
        {piece}
      </span>
    ),
  );
  return <code class="code">{pieces}</code>;
}
