import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

const filename = process.argv[2]!;
runInThisContext(readFileSync(filename, "utf8"), { filename });
