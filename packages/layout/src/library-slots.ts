import { RUNTIME_FUNCTIONS } from "@flatplane/bytecode";
import { enumerate } from "./define.ts";

/** The library's exports that the kernel or the host uses. The linker gives each its slot in every realm. */
const USED_FROM_OUTSIDE = [
  "AddSlow",
  "BigIntPrototype",
  "BooleanPrototype",
  "CompareSlow",
  "ConstructSlow",
  "InstanceofOperator",
  "IsLooselyEqual",
  "NumberPrototype",
  "NumericOperationSlow",
  "StringPrototype",
  "SymbolPrototype",
  "ThrowClassCall",
  "ThrowInvalidStringLength",
  "ThrowNotCallable",
  "ThrowNotConstructor",
  "ThrowStackOverflow",
  "ThrowUninitialized",
  "ToNumber",
  "ToNumeric",
  "ToObject",
  "ToPropertyKey",
  "ToString",
  "UnaryOperationSlow",
] as const;

export const Library = enumerate([...RUNTIME_FUNCTIONS, ...USED_FROM_OUTSIDE]);
