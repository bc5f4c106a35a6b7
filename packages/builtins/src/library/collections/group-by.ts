import { Type } from "@flatplane/layout";
import { OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, type GuestValue, kernel } from "../macros.ts";
import { ObjectConstructor } from "../object/object.ts";
import { RequireObjectCoercible, ToPropertyKey } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { requireCallable } from "../operations/functions.ts";
import { iterate } from "../operations/iterators.ts";
import { MapConstructor, MapPrototype } from "./map.ts";
import { createCollection, forEachEntry } from "./operations.ts";

/** A Map of keys to lists. https://tc39.es/ecma262/#sec-groupby */
function GroupBy(items: unknown, callback: unknown, byProperty: boolean): GuestValue {
  RequireObjectCoercible(items, byProperty ? "Object.groupBy" : "Map.groupBy");
  requireCallable(callback);
  const groups = createCollection(MapPrototype, Type.JSMap);
  iterate(items, (value, index) => {
    const key = Call(callback, undefined, value, index);
    return kernel.addToGroup(groups, typeof key !== "string" && byProperty ? ToPropertyKey(key) : key, value);
  });
  return groups;
}

/** https://tc39.es/ecma262/#sec-map.groupby */
function groupInMap(items: unknown, callback: unknown): unknown {
  return GroupBy(items, callback, false);
}

/** https://tc39.es/ecma262/#sec-object.groupby */
function groupInObject(items: unknown, callback: unknown): unknown {
  const result = OrdinaryObjectCreate(null);
  forEachEntry(
    GroupBy(items, callback, true),
    (group: unknown, key: PropertyKey) => {
      result[key] = group;
    },
    undefined,
  );
  return result;
}

defineMethods(MapConstructor, { groupBy: groupInMap });
defineMethods(ObjectConstructor, { groupBy: groupInObject });
