import { build } from "esbuild";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";

const PAGE = `
  import { browserBackend, EventLoop } from "../src/index.ts";
  import { webWorkers } from "../src/backends/web-workers.ts";
  const loop = new EventLoop(browserBackend({ workers: webWorkers() }), { poolSize: 1 });
  const seen = [];
  const note = (error, result) => seen.push(error ? (error.code ?? error.name) : result);
  loop.queueWork((a, b) => [typeof document, String(a ** b)], [2n, 64n], note);
  loop.queueWork(() => null.a, [], note);
  const endless = loop.queueWork(() => { for (;;); }, [], note);
  loop.timer().start((timer) => seen.length === 2 && endless.cancel() && timer.stop(), 20, 20);
  globalThis.seen = loop.run().then(() => seen);`;

// Set CHROMIUM to the path of a browser to run this.
test.runIf(process.env.CHROMIUM)("work runs on Web Workers, fails there, and can be cancelled", async () => {
  const { outputFiles } = await build({
    stdin: { contents: PAGE, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    external: ["os", "child_process", "worker_threads"],
  });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  expect(await page.evaluate("seen")).toEqual([["undefined", "18446744073709551616"], "TypeError", "ECANCELED"]);
});
