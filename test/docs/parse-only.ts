// Preloaded into one of the benchmarks' scripts, it ends the script once its arguments have been accepted.
import { createRequire } from "node:module";

const { program } = await import(createRequire(process.argv[1]).resolve("commander"));
const parse = program.parse.bind(program);
program.parse = () => {
  parse();
  process.exit(0);
};
