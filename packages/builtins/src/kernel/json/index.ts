export { createJsonReader, readJson } from "./reader.ts";
export { createJsonWriter, openJsonHolders, writeJson } from "./writer.ts";
