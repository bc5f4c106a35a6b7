export { backendContract } from "@flatplane/event-loop/contract";
export { collectorContract } from "./contracts/collector.ts";
export type { Contract } from "./contracts/contract.ts";
export { generatorContract } from "./contracts/generator.ts";
export { interpreterContract } from "./contracts/interpreter.ts";
export { parserContract } from "./contracts/parser.ts";
export { passContract, tierContract, tierUpPolicyContract } from "./contracts/tiers.ts";
