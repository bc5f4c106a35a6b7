import type { CompleterResult, Interface } from "node:readline";
import { loadBuiltIn } from "@flatplane/event-loop/node";
import type { Start } from "@flatplane/runtime";
import { VERSION } from "../../../../src/version.ts";
import type { Command } from "../command.ts";
import { standardInput } from "../exit.ts";
import type { Program } from "../program.ts";
import { openSession, type Session } from "../session.ts";
import { HISTORY_LINES, readHistory, remember } from "./history.ts";
import { readEntry } from "./input.ts";

const HELP = `.break  drop the lines typed so far (or Ctrl-C)
.exit   leave (or Ctrl-D)
.help   print this
Tab completes, the arrows recall, and Ctrl-C stops running code. _ is the last value, and _error the last error.
`;

/** A dotted path at the end of the line, and the part of a name after it. */
const PATH_AT_END = /(?<![\w$.)\]])((?:[A-Za-z_$][\w$]*\.)*)([\w$]*)$/;

class Repl {
  private readonly session: Session;
  private readonly lines: Interface;
  private readonly isTerminal = Boolean(standardInput().isTTY && process.stdout.isTTY);
  /** The names that lines have declared, which are not all properties of the global object. */
  private readonly declared = new Set<string>();
  private typed = "";
  private entries = 0;
  private wasInterrupted = false;
  private isClosed = false;
  private onReply: ((names: string[]) => void) | undefined;

  constructor(command: Command, program: Program) {
    this.session = openSession(command, program, { repl: () => ({ reply: (names) => this.reply(names) }) });
    this.lines = loadBuiltIn("node:readline").createInterface({
      input: standardInput(),
      output: process.stdout,
      terminal: this.isTerminal,
      history: this.isTerminal ? readHistory() : [],
      historySize: HISTORY_LINES,
      completer: (line: string, done: (error: null, result: CompleterResult) => void) =>
        void this.complete(line).then((result) => done(null, result)),
    });
    this.lines.on("SIGINT", this.interrupt).on("close", () => {
      this.isClosed = true;
    });
    process.on("SIGINT", this.interrupt);
  }

  async run(): Promise<number> {
    const { runtime } = this.session;
    const open = runtime.loop.async(() => {});
    const ended = runtime.run();
    this.write(`Flatplane ${VERSION}. Type .help for help.\n`);
    this.read().then(() => (this.isTerminal ? runtime.exit(0) : open.close()));
    try {
      return await ended;
    } finally {
      this.lines.close();
    }
  }

  private async read(): Promise<void> {
    this.prompt();
    for await (const line of this.lines) {
      this.wasInterrupted = false;
      if (this.isTerminal) remember(line);
      const word = line.trim();
      if (word === ".exit") return this.session.runtime.exit(0);
      if (word === ".help") this.write(HELP);
      else if (word === ".break" || word === ".clear") this.typed = "";
      else if (this.typed === "" && /^\.[a-z]+$/.test(word))
        this.write(`There is no command ${word}. Type .help for help.\n`);
      else if (this.typed !== "" || word !== "") await this.take(line);
      this.prompt();
    }
    // The input has ended in the middle of an entry, which is an error to show.
    if (this.typed !== "" && !this.isTerminal)
      await this.ask({ kind: "line", source: this.typed, name: "[repl]", awaits: false });
    this.write("\n");
  }

  private async take(line: string): Promise<void> {
    const entry = readEntry(this.typed + line);
    this.typed = entry ? "" : `${this.typed}${line}\n`;
    if (!entry) return;
    for (const [, name] of entry.source.matchAll(/\b(?:let|const|class)\s+([\w$]+)/g)) this.declared.add(name);
    await this.ask({ kind: "line", name: `[repl ${++this.entries}]`, ...entry });
  }

  private async complete(line: string): Promise<CompleterResult> {
    const [whole, path, partial] = PATH_AT_END.exec(line) ?? [];
    if (whole === undefined || this.onReply) return [[], line];
    const names = [
      ...(await this.ask({ kind: "completion", path: path.slice(0, -1) })),
      ...(path ? [] : this.declared),
    ];
    const matches = [...new Set(names)].filter((name) => name.startsWith(partial)).sort();
    return [matches.map((name) => path + name), whole];
  }

  private ask(question: Start): Promise<string[]> {
    return new Promise((resolve) => {
      this.onReply = resolve;
      this.session.runtime.start(question);
    });
  }

  private reply(names: string[]): void {
    this.onReply?.(names);
    this.onReply = undefined;
  }

  private readonly interrupt = (): void => {
    const { runtime } = this.session;
    const isWaiting = this.onReply !== undefined;
    if (runtime.interrupt() || isWaiting) {
      this.write("Interrupted\n");
      this.reply([]);
      if (isWaiting) return;
    } else if (this.typed !== "" || this.lines.line !== "") {
      this.typed = "";
      this.write("\n");
      if (this.isTerminal) for (const name of ["e", "u"]) this.lines.write(null, { ctrl: true, name });
    } else if (this.wasInterrupted) {
      this.write("\n");
      runtime.exit(0);
      return;
    } else {
      this.wasInterrupted = true;
      this.write("\n(To leave, press Ctrl-C again or Ctrl-D, or type .exit)\n");
    }
    this.prompt();
  };

  private prompt(): void {
    const prompt = this.typed === "" ? "> " : "... ";
    this.lines.setPrompt(prompt);
    if (this.isTerminal && !this.isClosed) this.lines.prompt();
    else this.write(prompt);
  }

  private write(text: string): void {
    this.session.output.write(1, text);
  }
}

export function runRepl(command: Command, program: Program): Promise<number> {
  return new Repl(command, program).run();
}
