/** https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables% */

import { Symbols } from "@flatplane/layout";
import { ArrayPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { defineReadOnly } from "../operations/define.ts";

const names = [
  "at",
  "copyWithin",
  "entries",
  "fill",
  "find",
  "findIndex",
  "findLast",
  "findLastIndex",
  "flat",
  "flatMap",
  "includes",
  "keys",
  "toReversed",
  "toSorted",
  "toSpliced",
  "values",
];
const unscopables = OrdinaryObjectCreate(null);
for (let index = 0; index < names.length; index++) unscopables[names[index]] = true;
defineReadOnly(ArrayPrototype, Symbols.unscopables, unscopables);
