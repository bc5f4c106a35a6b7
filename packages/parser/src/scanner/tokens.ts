/** The order matters: each class of tokens is a range. The bundler inlines these numbers. */
export enum Token {
  End,
  Semicolon,
  Comma,
  Colon,
  RightParen,
  RightBracket,
  RightBrace,
  LeftBrace,
  Ellipsis,
  Arrow,
  String,
  Number,
  BigInt,
  RegExp,
  PrivateName,
  // What can follow a member expression, then the postfix operators, which also start the prefix operators.
  Dot,
  LeftParen,
  LeftBracket,
  QuestionDot,
  Template,
  Increment,
  Decrement,
  Not,
  Tilde,
  // Binary operators.
  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  Power,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  StrictEqual,
  StrictNotEqual,
  BitAnd,
  BitXor,
  BitOr,
  And,
  Or,
  Coalesce,
  Question,
  // Assignment operators.
  Assign,
  PlusAssign,
  MinusAssign,
  StarAssign,
  SlashAssign,
  PercentAssign,
  PowerAssign,
  ShiftLeftAssign,
  ShiftRightAssign,
  ShiftRightUnsignedAssign,
  BitAndAssign,
  BitXorAssign,
  BitOrAssign,
  AndAssign,
  OrAssign,
  CoalesceAssign,
  // Words that are always identifiers.
  Identifier,
  As,
  Async,
  From,
  Get,
  Meta,
  Of,
  Set,
  Target,
  Using,
  // Words that are identifiers in some places.
  EscapedIdentifier,
  Eval,
  Arguments,
  Let,
  Static,
  StrictReserved,
  Yield,
  Await,
  // Reserved words.
  Typeof,
  Void,
  Delete,
  In,
  Instanceof,
  Break,
  Case,
  Catch,
  Class,
  Const,
  Continue,
  Debugger,
  Default,
  Do,
  Else,
  Enum,
  Export,
  Extends,
  False,
  Finally,
  For,
  Function,
  If,
  Import,
  New,
  Null,
  Return,
  Super,
  Switch,
  This,
  Throw,
  True,
  Try,
  Var,
  While,
  With,
  EscapedKeyword,
}

export function isIdentifier(token: Token): boolean {
  return token >= Token.Identifier && token <= Token.Await;
}

const TOKEN_COUNT = Token.EscapedKeyword + 1;

/** The spelling of each operator. */
export const operatorText: string[] = new Array(TOKEN_COUNT).fill("");
/** Zero for a token that is no binary operator. */
export const precedence = new Uint8Array(TOKEN_COUNT);
export const wordTokens = new Map<string, Token>();

function spellOperators(first: Token, spellings: string): void {
  for (const [index, text] of spellings.split(" ").entries()) operatorText[first + index] = text;
}
spellOperators(Token.Increment, "++ -- ! ~ + - * / % ** << >> >>> < <= > >= == != === !== & ^ | && || ??");
spellOperators(Token.Assign, "= += -= *= /= %= **= <<= >>= >>>= &= ^= |= &&= ||= ??=");
spellOperators(Token.Typeof, "typeof void delete in instanceof");

const loosestFirst = [
  "?? ||",
  "&&",
  "|",
  "^",
  "&",
  "== != === !==",
  "< <= > >= in instanceof",
  "<< >> >>>",
  "+ -",
  "* / %",
  "**",
];
for (const [index, operators] of loosestFirst.entries()) {
  for (const text of operators.split(" ")) precedence[operatorText.indexOf(text)] = index + 1;
}

function spellWords(first: Token, spellings: string): void {
  for (const [index, text] of spellings.split(" ").entries()) wordTokens.set(text, first + index);
}
spellWords(Token.As, "as async from get meta of set target using");
spellWords(Token.Eval, "eval arguments let static");
spellWords(Token.Yield, "yield await typeof void delete in instanceof break case catch class const continue debugger");
spellWords(Token.Default, "default do else enum export extends false finally for function if import new null return");
spellWords(Token.Super, "super switch this throw true try var while with");
for (const text of ["implements", "interface", "package", "private", "protected", "public"]) {
  wordTokens.set(text, Token.StrictReserved);
}
