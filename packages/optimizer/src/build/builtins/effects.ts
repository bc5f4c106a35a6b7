/** What the kernel functions that the library uses may change. One that is not named here may change anything. */

import { Area, EVERYTHING } from "../../hir/memory.ts";
import { ELEMENT_AREAS } from "../elements.ts";

/** A key of a collection is given its hash in place. */
const COLLECTION_AREAS = Area.Internals | Area.PropertyStores;

const NAMES_BY_EFFECTS: readonly (readonly [areas: number, names: string])[] = [
  [
    0,
    `currentRealm isNumericKey prototypeOf isExtensible typeOf isConstructor hasSymbolFlag shapeOf lengthOf loadItem
    hasFunctionFlag isFastIterableArray isPlainArray isPlainPromise isPristineRegExp hasDefaultSpecies hasType
    substring codeUnitAt stringToNumber integerOrInfinity sameValue sameValueZero isNaNValue typedLength elementShift
    isPrivateName isPrivateKey collectionGet collectionHas collectionSize steppedValue isAtYield isAllBelow symbolForEntry forInObject loadFastElement
    stringIndexOf hasStringAt ownAttributes ownValue canBeHeldWeakly weakGet
    iteratesByIndex listOfElements hasOtherRealms attributesOfEntry isPrototypeOfEntry objectValueOfEntry looselyEqualEntry toNumberEntry
    typedAtEntry typedBufferEntry typedByteLengthEntry typedByteOffsetEntry spellFlags
    requireCallableEntry toStringEntry toObjectEntry toPropertyKeyEntry toIntegerEntry toIndexEntry relativeIndexEntry
    arrayLengthEntry getPrototypeOfEntry objectHasOwnEntry hasOwnPropertyEntry parseIntEntry parseFloatEntry
    globalIsFiniteEntry globalIsNaNEntry booleanEntry numberEntry numberIsFiniteEntry numberIsNaNEntry
    numberIsIntegerEntry numberIsSafeIntegerEntry numberToStringEntry dateTimeEntry receiverEntry
    mapGetEntry mapHasEntry mapSizeEntry setHasEntry setSizeEntry weakMapGetEntry weakMapHasEntry weakSetHasEntry
    stringCallEntry stringFromCharCodeEntry stringFromCodePointEntry stringValueOfEntry thisTextEntry stringAtEntry
    stringCharAtEntry stringCharCodeAtEntry stringCodePointAtEntry stringSliceEntry stringSubstringEntry
    stringSubstrEntry stringConcatEntry stringTrimEntry stringIndexOfEntry stringLastIndexOfEntry stringIncludesEntry
    localeCompareEntry toFixedEntry toPrecisionEntry toExponentialEntry toPrimitiveEntry isOwnEnumerableEntry
    toIsoStringEntry writeDateString writeUtcString parseIsoDate dateField replaceFields createDate makeDay makeDate
    timeClip localTime universalTime stepperFor mayBindTraps skipProxies reflectHasEntry reflectOwnKeysEntry ownKeysEntry objectValuesEntry objectEntriesEntry
    stringStartsWithEntry stringReplaceEntry stringReplaceAllEntry stringRepeatEntry stringPadStartEntry stringPadEndEntry
    percentEncode percentDecode stringEndsWithEntry stringToLowerCaseEntry stringToUpperCaseEntry
    isArrayEntry arrayAtEntry arrayIndexOfEntry arrayLastIndexOfEntry arrayIncludesEntry arraySliceEntry
    arrayConcatEntry collectRemainingEntry extremeOf arraySpeciesCreateEntry arrayValuesEntry mapEntriesEntry setValuesEntry validateTypedArrayEntry`,
  ],
  [
    Area.Internals,
    `charge mathRandom mathRandomEntry beginStep stepCollectionIterator stepStringIterator iteratorStepEntry
    stepArrayIteratorEntry forInNextEntry takeForInKey`,
  ],
  [COLLECTION_AREAS, "mapSetEntry mapDeleteEntry setAddEntry setDeleteEntry weakMapSetEntry weakSetAddEntry"],
  [
    ELEMENT_AREAS,
    `appendEntry defineElementEntry arrayPushEntry arrayPopEntry arrayShiftEntry arrayUnshiftEntry arraySpliceEntry
    arrayFillEntry arrayReverseEntry appendChunkEntry appendSpreadEntry appendLeaves`,
  ],
];

const EFFECTS = new Map(NAMES_BY_EFFECTS.flatMap(([areas, names]) => names.split(/\s+/).map((name) => [name, areas])));

export function effectsOf(name: string): number {
  return EFFECTS.get(name) ?? (name.startsWith("math") ? 0 : EVERYTHING);
}
