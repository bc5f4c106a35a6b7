/** https://tc39.es/ecma262/#sec-string-iterator-objects */

import { IterationKind, Symbols, Type } from "@flatplane/layout";
import { IteratorPrototype, OrdinaryObjectCreate, StringPrototype } from "../intrinsics.ts";
import { hasType, kernel } from "../macros.ts";
import { RequireObjectCoercible } from "../operations/conversions.ts";
import { defineMethods, defineToStringTag } from "../operations/define.ts";
import { incompatibleReceiver } from "../operations/errors.ts";
import { resultOfStep } from "../operations/iterators.ts";

const StringIteratorPrototype = OrdinaryObjectCreate(IteratorPrototype);
const StringIteratorShape = kernel.createShape(StringIteratorPrototype, Type.JSStringIterator, 0, 0);

/** https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator% */
function iterateString(this: unknown): unknown {
  const text = `${RequireObjectCoercible(this, "String.prototype[Symbol.iterator]")}`;
  return kernel.createIterator(StringIteratorShape, text, IterationKind.Values);
}

/** https://tc39.es/ecma262/#sec-%stringiteratorprototype%.next */
export function StringIteratorNext(this: unknown): unknown {
  if (!hasType(this, Type.JSStringIterator)) throw incompatibleReceiver("String Iterator.prototype.next", this);
  return resultOfStep(kernel.stepStringIterator(this));
}

defineMethods(StringPrototype, { [Symbols.iterator]: iterateString });
defineMethods(StringIteratorPrototype, { next: StringIteratorNext });
defineToStringTag(StringIteratorPrototype, "String Iterator");
