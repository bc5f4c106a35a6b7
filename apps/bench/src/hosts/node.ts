import { readFileSync } from "node:fs";
import { constants, runInThisContext } from "node:vm";

const filename = process.argv[2]!;
const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
runInThisContext(readFileSync(filename, "utf8"), { filename, importModuleDynamically });
