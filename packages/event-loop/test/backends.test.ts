import { describe, test } from "vitest";
import { backendContract } from "../src/contract.ts";
import { browserBackend, virtualBackend } from "../src/index.ts";
import { nodeBackend } from "../src/node/index.ts";

describe.each([
  ["Node", nodeBackend],
  ["browser", browserBackend],
  ["virtual", virtualBackend],
])("the %s back end", (_name, createBackend) => {
  for (const [name, check] of Object.entries(backendContract(createBackend))) test(name, check);
});
