import assert from "node:assert/strict";
import { type Bytecode, verify } from "@flatplane/bytecode";
import { parser } from "@flatplane/parser";
import type { BytecodeGenerator } from "flatplane";
import { behaviourContract } from "./behaviour.ts";
import type { Contract } from "./contract.ts";

/** The interpreter trusts bytecode, so all of it goes through the verifier here. */
function verified(bytecode: Bytecode | undefined): Bytecode {
  assert.ok(bytecode, "the function must have its bytecode");
  verify(bytecode);
  for (const constant of bytecode.constants) {
    if (typeof constant === "object" && constant.kind === "function" && constant.function.bytecode)
      verified(constant.function.bytecode);
  }
  return bytecode;
}

export function generatorContract(subject: BytecodeGenerator): Contract {
  const generator: BytecodeGenerator = {
    generateTopLevel(program, options) {
      const code = subject.generateTopLevel(program, options);
      verified(code.bytecode);
      return code;
    },
    generateFunction: (lazy, options) => verified(subject.generateFunction(lazy, options)),
    evalParseOptions: (scope) => subject.evalParseOptions(scope),
  };
  return {
    "gives plain data, from which a summarized function can be compiled later": () => {
      const source = "let k = 2; function scale(a, b) { return a * k }";
      const script = generator.generateTopLevel(parser.parse(source, { lazy: true }), { kind: "script", source });
      const [lazy] = structuredClone(script).bytecode!.constants.flatMap((constant) =>
        typeof constant === "object" && constant.kind === "function" ? [constant.function] : [],
      );
      assert.deepEqual([lazy.name, lazy.length, lazy.start, lazy.end], ["scale", 2, 11, source.length]);
      if (!lazy.bytecode) generator.generateFunction(lazy, { source, parser });
    },

    "polls during a long compilation": () => {
      const source = "a.b(c);".repeat(5000);
      const poll = (): never => {
        throw new Error("stopped");
      };
      assert.throws(
        () => generator.generateTopLevel(parser.parse(source, {}), { kind: "script", source, poll }),
        /stopped/,
      );
    },

    ...behaviourContract({ generator }),
  };
}
