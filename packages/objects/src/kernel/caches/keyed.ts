/** Sites whose key is computed. An index only records what kinds of elements it met; a name uses the named caches. */

import { storeItem } from "@flatplane/heap/kernel";
import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  ElementFeedback,
  FALSE,
  FIRST_TYPED_ARRAY_TYPE,
  HOLE,
  JSArray,
  JSObject,
  Library,
  MEGAMORPHIC,
  MISS,
  PropertySite,
  ShapeFlag,
  Shapes,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  callLibrary,
  initialize,
  initializeItem,
  isNullish,
  isPointer,
  isReceiver,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import { elementFeedbackOf } from "../creation/objects.ts";
import { addElement } from "../elements/changes.ts";
import {
  elementsShapeFor,
  holesAreAbsent,
  isFastElements,
  isHoleAt,
  loadFastElement,
  storeFastElement,
  writeElement,
} from "../elements/stores.ts";
import { loadTypedElement, storeTypedElement, suitsTypedArray, typedLength } from "../elements/typed.ts";
import { isIndexKey, type Key, keyOfOperand } from "../keys.ts";
import { createDataProperty, hasProperty, setInLibrary, setProperty } from "../properties/access.ts";
import { hasShapeFlag, isTypedArrayShape, shapeType } from "../shapes/access.ts";
import { isInterned } from "../strings/access.ts";
import { characterAt } from "../strings/parts.ts";
import { getFromDictionary, getNamed, getUncached, hasNamed, tryGetNamed } from "./loads.ts";
import { recordElements, recordName, siteAt, siteWord } from "./sites.ts";
import { assignName, defineName, tryOverwriteEntry, trySetNamed } from "./stores.ts";

/** A plain object used as a hash table, whose keys would only crowd the caches. @inline */
function isTableAccess(object: Value, name: Key, site: i32): boolean {
  if (!hasManyNames(site) || isSmi(object) || !isInterned(name)) return false;
  return hasShapeFlag(shapeOf(object), ShapeFlag.Dictionary) && shapeType(shapeOf(object)) === Type.JSObject;
}

/** @inline */
export function typedFeedbackOf(view: Value): i32 {
  return ElementFeedback.FirstTypedArray << (typeOf(view) - FIRST_TYPED_ARRAY_TYPE);
}

/** An element of a tagged store, or the site's one name. Any sentinel means that `getKeyed` must be asked. @inline */
export function tryGetKeyed(object: Value, key: Value, site: i32): Value {
  if (isPointer(key)) return key === siteWord(site, PropertySite.key) ? tryGetNamed(object, site) : MISS;
  if (!isReceiver(object)) return MISS;
  const elements = load(object, JSObject.elements);
  const shape = shapeOf(elements);
  if (shape > Shapes.FixedArray || !lessUnsigned(smiValue(key), lengthOf(elements))) return MISS;
  const value = loadItem(elements, smiValue(key));
  if (value === HOLE) return MISS;
  recordElements(site, shape === Shapes.FixedArray ? ElementFeedback.Tagged : ElementFeedback.Smi);
  return value;
}

/** For any small integer. MISS when the case is not a common one. @inline */
function getIndexed(object: Value, index: i32, site: i32): Value {
  if (!isReceiver(object)) {
    if (!isString(object) || !lessUnsigned(index, lengthOf(object))) return MISS;
    recordElements(site, ElementFeedback.String);
    return characterAt(object, index);
  }
  if (isTypedArrayShape(shapeOf(object))) {
    const isPresent = index >= 0 && index < typedLength(object);
    recordElements(site, typedFeedbackOf(object) | (isPresent ? 0 : ElementFeedback.Absent));
    return isPresent ? loadTypedElement(object, index) : UNDEFINED;
  }
  const elements = load(object, JSObject.elements);
  const value = loadFastElement(elements, index);
  if (value === MISS || (value === HOLE && (index < 0 || !holesAreAbsent(object)))) return MISS;
  const kind = isFastElements(elements) ? elementFeedbackOf(shapeOf(elements)) : ElementFeedback.Frozen;
  recordElements(site, value === HOLE ? kind | ElementFeedback.Absent : kind);
  return value === HOLE ? UNDEFINED : value;
}

export function getKeyed(object: Value, operand: Value, feedback: Value, slot: i32): Value {
  const site = siteAt(feedback, slot);
  if (isSmi(operand)) {
    const value = getIndexed(object, smiValue(operand), site);
    if (value !== MISS) return value;
  }
  const key = isNullish(object) ? MISS : recordKey(operand, feedback, slot);
  if (isSentinel(key)) return key === MISS ? callLibrary(Library.GetSlow, object, operand) : key;
  if (isIndexKey(key)) {
    const isCharacter = isString(object) && isSmi(key) && smiValue(key) < lengthOf(object);
    return isCharacter ? characterAt(object, smiValue(key)) : getUncached(object, key, object);
  }
  return isTableAccess(object, key, site)
    ? getFromDictionary(object, key, object)
    : getNamed(object, key, feedback, slot);
}

/** Overwrites an element of a tagged store, or stores the site's one name. @inline */
export function trySetKeyed(object: Value, key: Value, value: Value, site: i32): boolean {
  if (isPointer(key)) return key === siteWord(site, PropertySite.key) && trySetNamed(object, value, site);
  if (!isReceiver(object)) return false;
  const elements = load(object, JSObject.elements);
  const shape = shapeOf(elements);
  const index = smiValue(key);
  if (shape > Shapes.FixedArray || !lessUnsigned(index, lengthOf(elements)) || loadItem(elements, index) === HOLE)
    return false;
  if (shape === Shapes.FixedArray) {
    recordElements(site, ElementFeedback.Tagged);
    storeItem(elements, index, value);
    return true;
  }
  if (isPointer(value)) return false;
  recordElements(site, ElementFeedback.Smi);
  initializeItem(elements, index, value);
  return true;
}

/** Stores into fast elements, or gives MISS. A definition does not care what the prototypes have. @inline */
function storeIndexed(object: Value, index: i32, value: Value, site: i32, defines: boolean): Value {
  const elements = load(object, JSObject.elements);
  if (index < 0 || !isFastElements(elements)) return MISS;
  const shape = shapeOf(elements);
  const fits = index < lengthOf(elements);
  const isAbsent = !fits || isHoleAt(elements, index);
  if (isAbsent && (defines ? hasShapeFlag(shapeOf(object), ShapeFlag.HiddenElements) : !holesAreAbsent(object)))
    return MISS;
  const needed = elementsShapeFor(shape, value);
  let bits = elementFeedbackOf(needed);
  if (isAbsent) bits |= ElementFeedback.Absent;
  if (!fits) bits |= ElementFeedback.Grew;
  if (needed !== shape) bits |= ElementFeedback.Widened | elementFeedbackOf(shape);
  recordElements(site, bits);
  if (!fits || needed !== shape) {
    return isAbsent ? addElement(object, smi(index), value, Attribute.Default) : storeFastElement(object, index, value);
  }
  writeElement(elements, index, value);
  if (isAbsent && typeOf(object) === Type.JSArray && smi(index) >= load(object, JSArray.length)) {
    initialize(object, JSArray.length, smi(index + 1));
  }
  return value;
}

/** @inline */
function setTypedIndexed(view: Value, index: i32, value: Value, site: i32): Value {
  if (!suitsTypedArray(typeOf(view), value)) return MISS;
  const isPresent = index >= 0 && index < typedLength(view);
  recordElements(site, typedFeedbackOf(view) | (isPresent ? 0 : ElementFeedback.Absent));
  if (isPresent) storeTypedElement(view, index, value);
  return value;
}

/** As `keyOfOperand`, for an operand that the paths for indices have passed over. It records what it is. @inline */
function recordKey(operand: Value, feedback: Value, slot: i32): Key {
  const key = keyOfOperand(operand);
  if (isSentinel(key) || isIndexKey(key) || isIndexKey(operand))
    recordElements(siteAt(feedback, slot), ElementFeedback.Other);
  if (!isSentinel(key) && !isIndexKey(key)) recordName(feedback, slot, key);
  return key;
}

/** @inline */
function hasManyNames(site: i32): boolean {
  return siteWord(site, PropertySite.key) === MEGAMORPHIC;
}

export function setKeyed(
  object: Value,
  operand: Value,
  value: Value,
  feedback: Value,
  slot: i32,
  strict: boolean,
): Value {
  const site = siteAt(feedback, slot);
  if (isSmi(operand) && isReceiver(object)) {
    const result = isTypedArrayShape(shapeOf(object))
      ? setTypedIndexed(object, smiValue(operand), value, site)
      : storeIndexed(object, smiValue(operand), value, site, false);
    if (result !== MISS) return result;
  }
  const key = recordKey(operand, feedback, slot);
  if (isSentinel(key)) return key === MISS ? setInLibrary(object, operand, value, strict) : key;
  if (isIndexKey(key)) return setProperty(object, key, value, strict, true);
  if (!isTableAccess(object, key, site))
    return assignName(object, key, value, feedback, slot, strict, hasManyNames(site));
  return tryOverwriteEntry(object, key, value) ? value : setProperty(object, key, value, strict, true);
}

export function defineKeyed(object: Value, operand: Value, value: Value, feedback: Value, slot: i32): Value {
  const site = siteAt(feedback, slot);
  if (isSmi(operand)) {
    const result = storeIndexed(object, smiValue(operand), value, site, true);
    if (result !== MISS) return result;
  }
  const key = recordKey(operand, feedback, slot);
  if (isSentinel(key)) return key === MISS ? callLibrary(Library.DefineSlow, object, operand, value) : key;
  if (isIndexKey(key) || isTableAccess(object, key, site)) return createDataProperty(object, key, value, true);
  return defineName(object, key, value, feedback, slot, hasManyNames(site));
}

export function testIn(operand: Value, object: Value, feedback: Value, slot: i32): Value {
  if (!isReceiver(object)) return callLibrary(Library.TestInSlow, operand, object);
  const site = siteAt(feedback, slot);
  const elements = load(object, JSObject.elements);
  if (isSmi(operand) && operand >= 0 && isFastElements(elements)) {
    const isPresent = smiValue(operand) < lengthOf(elements) && !isHoleAt(elements, smiValue(operand));
    if (isPresent || holesAreAbsent(object)) {
      recordElements(site, elementFeedbackOf(shapeOf(elements)) | (isPresent ? 0 : ElementFeedback.Absent));
      return isPresent ? TRUE : FALSE;
    }
  }
  const key = recordKey(operand, feedback, slot);
  if (isSentinel(key)) return key === MISS ? callLibrary(Library.TestInSlow, operand, object) : key;
  return isIndexKey(key) || isTableAccess(object, key, site)
    ? hasProperty(object, key)
    : hasNamed(object, key, feedback, slot);
}
