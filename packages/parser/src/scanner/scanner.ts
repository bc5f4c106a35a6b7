import { checkpoint, countEscape, fail, failIllegal, type State } from "../state.ts";
import {
  asciiWordPart,
  Char,
  isDigit,
  isIdentifierPart,
  isIdentifierStart,
  isLineTerminator,
  isSpace,
  lineEnd,
} from "./characters.ts";
import { scanString, scanUnicodeEscape } from "./literals.ts";
import { Hash, intern } from "./names.ts";
import { scanNumber } from "./numbers.ts";
import { Token } from "./tokens.ts";

/** The token that an ASCII character is or starts, where that is known at once, and otherwise `End`. */
const immediateTokens = new Uint8Array(128).map((_, code) => (isIdentifierStart(code) ? Token.Identifier : Token.End));
immediateTokens[Char.LeftParen] = Token.LeftParen;
immediateTokens[Char.RightParen] = Token.RightParen;
immediateTokens[Char.LeftBracket] = Token.LeftBracket;
immediateTokens[Char.RightBracket] = Token.RightBracket;
immediateTokens[Char.LeftBrace] = Token.LeftBrace;
immediateTokens[Char.RightBrace] = Token.RightBrace;
immediateTokens[Char.Semicolon] = Token.Semicolon;
immediateTokens[Char.Comma] = Token.Comma;
immediateTokens[Char.Colon] = Token.Colon;
immediateTokens[Char.Tilde] = Token.Tilde;
immediateTokens[Char.Backtick] = Token.Template;

/**
 * Moves to the next token. The scanner knows no context: `/` is always an operator and a backtick a token of its own,
 * and the grammar asks for the rest of a regular expression or template where one can be.
 *
 * Only the commonest tokens are handled here, so that the host optimizes this function early and never has to undo it.
 */
export function next(p: State): void {
  let position = p.end;
  if (position >= p.nextCheckpoint) checkpoint(p);
  p.lastEnd = position;
  p.newline = false;
  p.nodeCount++;
  const source = p.source;
  const length = source.length;
  while (position < length) {
    let code = source.charCodeAt(position);
    if (code === Char.Space || code === Char.Tab) {
      position++;
      continue;
    }
    if (code === Char.LineFeed) {
      p.newline = true;
      position++;
      continue;
    }
    const start = position++;
    p.start = start;
    const token: Token = code <= Char.LastAscii ? immediateTokens[code] : Token.End;
    if (token === Token.Identifier) {
      let hash = code;
      while (position < length) {
        code = source.charCodeAt(position);
        if (code > Char.LastAscii || asciiWordPart[code] === 0) break;
        hash = (hash * Hash.Factor + code) & Hash.Mask;
        position++;
      }
      if (code > Char.LastAscii || code === Char.Backslash) {
        p.token = scanUnusualWord(p, start);
        return;
      }
      const { buckets } = p;
      let name = buckets[hash & (buckets.length - 1)];
      while (name !== null && name.hash !== hash) name = name.nextInBucket;
      let index = start;
      if (name !== null && name.text.length === position - start) {
        const { text } = name;
        while (index < position && text.charCodeAt(index - start) === source.charCodeAt(index)) index++;
      }
      if (name === null || index !== position) name = intern(p, source.slice(start, position), hash);
      p.name = name;
      p.token = name.token;
      p.end = position;
      return;
    }
    p.end = position;
    p.token = token;
    if (token !== Token.End) return;
    p.token = scanOther(p, code);
    if (p.token !== Token.End) return;
    position = p.end;
  }
  p.start = p.end = length;
  p.token = Token.End;
}

/** The token after this one, or `End` if `sameLine` and a line ends first. */
export function peek(p: State, sameLine: boolean, distance = 1): Token {
  const { token, start, end, lastEnd, newline, name, nextCheckpoint } = p;
  p.nextCheckpoint = p.source.length + 1;
  for (let step = 0; step < distance; step++) next(p);
  const result = sameLine && p.newline ? Token.End : p.token;
  p.token = token;
  p.start = start;
  p.end = end;
  p.lastEnd = lastEnd;
  p.newline = newline;
  p.name = name;
  p.nextCheckpoint = nextCheckpoint;
  return result;
}

function take(p: State, code: Char): boolean {
  if (p.source.charCodeAt(p.end) !== code) return false;
  p.end++;
  return true;
}

/** Scans what starts with `code`, which is already consumed. Returns `End` for space and comments. */
function scanOther(p: State, code: number): Token {
  const source = p.source;
  switch (code) {
    case Char.Dot: {
      const second = source.charCodeAt(p.end);
      if (isDigit(second)) return scanNumber(p);
      if (second !== Char.Dot || source.charCodeAt(p.end + 1) !== Char.Dot) return Token.Dot;
      p.end += 2;
      return Token.Ellipsis;
    }
    case Char.Equals:
      if (take(p, Char.Equals)) return take(p, Char.Equals) ? Token.StrictEqual : Token.Equal;
      return take(p, Char.Greater) ? Token.Arrow : Token.Assign;
    case Char.Quote:
    case Char.DoubleQuote:
      return scanString(p, code);

    case Char.Return:
      p.newline = true;
      return Token.End;
    case Char.Bang:
      if (take(p, Char.Equals)) return take(p, Char.Equals) ? Token.StrictNotEqual : Token.NotEqual;
      return Token.Not;
    case Char.Slash:
      if (take(p, Char.Slash)) return skipLine(p);
      if (take(p, Char.Star)) return skipBlockComment(p);
      return take(p, Char.Equals) ? Token.SlashAssign : Token.Slash;
    case Char.Ampersand:
      if (take(p, Char.Ampersand)) return take(p, Char.Equals) ? Token.AndAssign : Token.And;
      return take(p, Char.Equals) ? Token.BitAndAssign : Token.BitAnd;
    case Char.Bar:
      if (take(p, Char.Bar)) return take(p, Char.Equals) ? Token.OrAssign : Token.Or;
      return take(p, Char.Equals) ? Token.BitOrAssign : Token.BitOr;
    case Char.Question:
      if (take(p, Char.Question)) return take(p, Char.Equals) ? Token.CoalesceAssign : Token.Coalesce;
      return !isDigit(source.charCodeAt(p.end + 1)) && take(p, Char.Dot) ? Token.QuestionDot : Token.Question;
    case Char.Plus:
      if (take(p, Char.Plus)) return Token.Increment;
      return take(p, Char.Equals) ? Token.PlusAssign : Token.Plus;
    case Char.Minus:
      if (!take(p, Char.Minus)) return take(p, Char.Equals) ? Token.MinusAssign : Token.Minus;
      if (!p.module && (p.newline || p.lastEnd === 0) && take(p, Char.Greater)) return skipLine(p);
      return Token.Decrement;
    case Char.Star:
      if (take(p, Char.Star)) return take(p, Char.Equals) ? Token.PowerAssign : Token.Power;
      return take(p, Char.Equals) ? Token.StarAssign : Token.Star;
    case Char.Percent:
      return take(p, Char.Equals) ? Token.PercentAssign : Token.Percent;
    case Char.Caret:
      return take(p, Char.Equals) ? Token.BitXorAssign : Token.BitXor;
    case Char.Less:
      if (take(p, Char.Less)) return take(p, Char.Equals) ? Token.ShiftLeftAssign : Token.ShiftLeft;
      if (!p.module && source.startsWith("!--", p.end)) return skipLine(p);
      return take(p, Char.Equals) ? Token.LessEqual : Token.Less;
    case Char.Greater:
      if (!take(p, Char.Greater)) return take(p, Char.Equals) ? Token.GreaterEqual : Token.Greater;
      if (!take(p, Char.Greater)) return take(p, Char.Equals) ? Token.ShiftRightAssign : Token.ShiftRight;
      return take(p, Char.Equals) ? Token.ShiftRightUnsignedAssign : Token.ShiftRightUnsigned;
    default:
      return isDigit(code) ? scanNumber(p) : scanRare(p, code);
  }
}

function scanRare(p: State, code: number): Token {
  if (code === Char.Hash) {
    const startsFile = p.start === 0 || (p.start === 1 && p.source[0] === "\ufeff");
    if (startsFile && take(p, Char.Bang)) return skipLine(p);
    p.name = intern(p, `#${scanWordText(p, p.end)}`);
    return Token.PrivateName;
  }
  if (isLineTerminator(code)) p.newline = true;
  else if (!isSpace(code)) return scanUnusualWord(p, p.start);
  return Token.End;
}

function skipLine(p: State): Token {
  p.end = lineEnd(p.source, p.end);
  return Token.End;
}

function skipBlockComment(p: State): Token {
  const source = p.source;
  const close = source.indexOf("*/", p.end);
  if (close < 0) failIllegal(p.start, p.end);
  for (let position = p.end; !p.newline && position < close; position++) {
    p.newline = isLineTerminator(source.charCodeAt(position));
  }
  p.end = close + 2;
  return Token.End;
}

/** Scans a word with escapes or letters beyond ASCII. */
function scanUnusualWord(p: State, start: number): Token {
  const name = intern(p, scanWordText(p, start));
  p.name = name;
  if (name.text.length === p.end - start) return name.token;
  return name.token > Token.Await ? Token.EscapedKeyword : Token.EscapedIdentifier;
}

function scanWordText(p: State, start: number): string {
  const source = p.source;
  let text = "";
  let chunkStart = start;
  p.end = start;
  while (p.end < source.length) {
    const position = p.end;
    const isValid = position === start ? isIdentifierStart : isIdentifierPart;
    const codePoint = source.codePointAt(position)!;
    countEscape(p);
    if (codePoint === Char.Backslash) {
      p.end++;
      const escaped = take(p, Char.U) ? scanUnicodeEscape(p) : -1;
      if (escaped < 0 || escaped > 0x10ffff || !isValid(escaped))
        fail("Invalid Unicode escape sequence", position, p.end);
      text += source.slice(chunkStart, position) + String.fromCodePoint(escaped);
      chunkStart = p.end;
    } else if (isValid(codePoint)) p.end += codePoint > 0xffff ? 2 : 1;
    else break;
  }
  if (p.end === start) failIllegal(p.start, p.start + 1);
  return text + source.slice(chunkStart, p.end);
}
