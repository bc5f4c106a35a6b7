import { Isolate } from "../../src/index.ts";

export const contextWith = (globals = {}, options = {}) => new Isolate(options).createContext({ globals });
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function caught(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("It did not throw");
}
