import binaryen from "binaryen";

const FEATURES = [
  "Atomics",
  "BulkMemory",
  "BulkMemoryOpt",
  "NontrappingFPToInt",
  "ReferenceTypes",
  "SIMD128",
  "SignExt",
  "TailCall",
];

/** Optimizes a module for speed. It keeps function names, and leaves the choice of what to inline with the source. */
export function optimize(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const module = binaryen.readBinary(bytes);
  try {
    module.setFeatures(FEATURES.reduce<number>((all, name) => all | Reflect.get(binaryen.Features, name), 0));
    binaryen.setDebugInfo(true);
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(0);
    binaryen.setOneCallerInlineMaxSize(0);
    module.optimize();
    return module.emitBinary().slice();
  } finally {
    module.dispose();
  }
}
