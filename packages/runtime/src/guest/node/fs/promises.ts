import { Chunks, type OptionsGiven } from "../../fs/arguments.ts";
import * as entries from "../../fs/entries.ts";
import { FileHandle } from "../../fs/file-handle.ts";
import * as files from "../../fs/files.ts";
import { constants, runPromise, type Steps } from "../../fs/steps.ts";

function promised<Values extends unknown[], Result>(steps: (...values: Values) => Steps<Result>) {
  return (...values: Values): Promise<Result> => {
    try {
      return runPromise(steps(...values));
    } catch (error) {
      return Promise.reject(error);
    }
  };
}

const { readFile, truncate } = files;
const [writeFile, appendFile] = [files.writeFile, files.appendFile].map(
  (steps) => (file: unknown, data: unknown, options?: OptionsGiven) => steps(file, Chunks.from(data), options),
);
const functions = Object.entries({ ...entries, readFile, writeFile, appendFile, truncate });

export default {
  ...Object.fromEntries(functions.map(([name, steps]) => [name, promised(steps as () => Steps<unknown>)])),
  constants,
  open: promised(function* (...values: Parameters<typeof files.open>): Steps<FileHandle> {
    return new FileHandle(yield* files.open(...values));
  }),
};
