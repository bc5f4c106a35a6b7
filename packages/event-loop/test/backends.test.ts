import { browserBackend, virtualBackend } from "../src/index.ts";
import { nodeBackend } from "../src/node/index.ts";
import { backendContract } from "./contract.ts";

backendContract("Node", nodeBackend);
backendContract("browser", browserBackend);
backendContract("virtual", virtualBackend);
