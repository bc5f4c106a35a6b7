import type { IsolateOptions } from "@flatplane/isolate";

export default {} satisfies IsolateOptions;
