/** A syntax error or early error in the source text. */
export class ParseError extends SyntaxError {
  override readonly name = "ParseError";
  readonly start: number;
  readonly end: number;

  constructor(message: string, start: number, end: number) {
    super(message);
    this.start = start;
    this.end = end;
  }
}

/** The source nests deeper than `maxDepth`. The engine gives the guest a RangeError. */
export class NestingError extends RangeError {
  override readonly name = "NestingError";
  readonly start: number;

  constructor(start: number, message = "Maximum call stack size exceeded") {
    super(message);
    this.start = start;
  }
}
