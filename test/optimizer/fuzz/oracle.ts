// A process that answers each source with its trace in Node.
import { runInNode } from "./modes.ts";

process.on("message", (source) => process.send({ expected: runInNode(source) }));
// Programs leave rejected promises behind.
process.on("unhandledRejection", () => {});
