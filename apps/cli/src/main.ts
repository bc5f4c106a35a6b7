import { standardOutput } from "@flatplane/runtime/node";
import { VERSION } from "../../../src/version.ts";
import { type Command, parseCommand } from "./command.ts";
import { exitProcess } from "./exit.ts";
import { describeFailure, Status } from "./failure.ts";
import { helpPage } from "./help.ts";
import { favourMainThread } from "./priority.ts";
import { findProgram } from "./program.ts";
import { runRepl } from "./repl/repl.ts";
import { openSession, type Session } from "./session.ts";

let command: Command | undefined;
let session: Session | undefined;

async function main(): Promise<number> {
  command = parseCommand(process.argv.slice(2));
  const { help, version } = command.flags;
  if (help || version) {
    standardOutput().write(1, help ? helpPage() : `${VERSION}\n`);
    return 0;
  }
  const program = await findProgram(command);
  if (!program.start) return runRepl(command, program);
  favourMainThread();
  session = openSession(command, program);
  return session.runtime.run(program.start);
}

function fail(error: unknown): never {
  const { text, status } = describeFailure(error, command);
  standardOutput().write(2, `${text}\n`);
  // A program's `exit` listener may change the status of its uncaught error.
  exitProcess(status === Status.Uncaught ? (session?.runtime.status ?? status) : status);
}

process.on("uncaughtException", fail);
main().then(exitProcess, fail);
