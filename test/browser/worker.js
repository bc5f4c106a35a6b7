import { Isolate } from "flatplane";

// A worker has less native stack than a page.
const SOURCE = `
let depth = 0;
const down = () => (depth++, down() + 1);
for (let round = 0; round < 100; round++) try { depth = 0; down(); } catch {}
[sum, depth > 10_000]`;

self.onmessage = ({ data }) => self.postMessage(Isolate.restore(data).contexts[0].evalSync(SOURCE));
