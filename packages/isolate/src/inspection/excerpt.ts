const NAME = String.raw`[\p{ID_Continue}$#]+`;
const INDEX = String.raw`\[[^[\]\n]*\]`;
const OPERAND = String.raw`${NAME}(?:\??\.${NAME}|${INDEX}|\([^()\n]*\))*`;
/** Not in the middle of a longer chain. */
const START = String.raw`(?<![\p{ID_Continue}$#.])`;
const KEYWORD = "(?:return|throw|if|for|while|do|switch|try|let|const|var|new|break|continue|function|class)";

const pair = (before: string, after: string): readonly [RegExp, RegExp] => [
  new RegExp(`${before}$`, "u"),
  new RegExp(`^${after}`, "u"),
];

/** What stands before and after the place of a property, an index, a variable, and an operator with nothing around it. */
const createForms = (): (readonly [RegExp, RegExp])[] => [
  pair(String.raw`${START}${OPERAND}\??\.`, NAME),
  pair(START + OPERAND, INDEX),
  pair(START, String.raw`(?!${KEYWORD}\b)${NAME}`),
  pair(
    String.raw`(?<=(?:[(,;{?:]|[^=!<>]=|=>|return|\n)\s*)${OPERAND} ?`,
    String.raw`[-+*/%&|^<>=!]+ ?${OPERAND}(?=\s*(?:[;,)}?]|$))`,
  ),
];

const REACH = 60;
let forms: ReturnType<typeof createForms> | undefined;

/** The expression at a place, where it is simple enough to tell from the text; otherwise nothing. */
export function excerptAt(source: string, position: number): string {
  const [before, after] = [
    source.slice(Math.max(position - REACH, 0), position),
    source.slice(position, position + REACH),
  ];
  forms ??= createForms();
  for (const [left, right] of forms) {
    const [first, second] = [left.exec(before), right.exec(after)];
    if (first && second) return first[0] + second[0];
  }
  return "";
}
