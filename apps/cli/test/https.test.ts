import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { flatplane } from "./run.ts";

const certificate = join(import.meta.dirname, "loopback.pem");
const pem = readFileSync(certificate);
const server = createServer({ cert: pem, key: pem }, (request, response) => request.pipe(response));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close());

const host = `127.0.0.1:${server.address().port}`;
const PROGRAM = `const url = "https://${host}/";
  const failed = (error) => error.cause?.code ?? error.code;
  const request = new Promise((done, fail) => {
    const read = (response) => done(require("stream/consumers").text(response));
    https.request(url, { method: "POST" }, read).on("error", fail).end("é");
  });
  const fetched = fetch(url, { method: "POST", body: "é" }).then((response) => response.text());
  Promise.all([request.catch(failed), fetched.catch(failed)]).then((results) => console.log(...results));`;

test.each([
  ["é", [`--allow-net=${host}`], { NODE_EXTRA_CA_CERTS: certificate }],
  ["DEPTH_ZERO_SELF_SIGNED_CERT", [`--allow-net=${host}`], {}],
  ["ERR_ACCESS_DENIED", [], { NODE_EXTRA_CA_CERTS: certificate }],
])("https and fetch give %s", async (outcome, flags, env) => {
  expect((await flatplane([...flags, "-e", PROGRAM], { env })).stdout).toBe(`${outcome} ${outcome}\n`);
});
