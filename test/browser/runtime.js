import { Isolate } from "flatplane";
import { Runtime } from "flatplane/runtime";

export async function runProgram(source) {
  let printed = "";
  const output = {
    write(_, text) {
      printed += text;
    },
  };
  const runtime = new Runtime(new Isolate().createContext(), { output, permissions: { net: [location.host] } });
  return [await runtime.run({ kind: "script", source, name: "page.js" }), printed];
}
