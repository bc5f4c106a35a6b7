import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { flatplane } from "../src/engines.ts";
import { benchPath } from "../src/files.ts";
import { sendRequests } from "../src/http-load.ts";

test("the example server answers 100 connections, each with its own answers", async () => {
  const program = benchPath("../../examples/http-server/server.mjs");
  const server = spawn(process.execPath, [...flatplane("--allow-net=127.0.0.1").command, program, "0"]);
  onTestFinished(() => void server.kill());
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  await sendRequests(Number(new URL(url).port), 100, 1000);
  const post = (body) => fetch(`${url}/echo`, { method: "POST", body });
  expect(await (await post("é")).json()).toEqual({ echo: "é" });
  expect((await post("x".repeat(2e6))).status).toBe(413);
  expect(await (await fetch(`${url}/status`)).json()).toMatchObject({ served: 1003 });
});
