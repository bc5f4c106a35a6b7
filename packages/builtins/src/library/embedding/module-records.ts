/** The steps of the isolate's `Module`, with which an embedder links modules by hand. */

import { KeyFilter } from "@flatplane/layout";
import { failIfAbandoned } from "../module/evaluate.ts";
import { createSyntheticModule, type Module, Status } from "../module/record.ts";
import { append } from "../operations/lists.ts";
import { ownKeysOf } from "../operations/objects.ts";

export function moduleOf(key: string, exports: object): Module {
  return createSyntheticModule(key, ownKeysOf(exports, KeyFilter.Strings), () => exports);
}

/** A Status, or one more than the last if it has failed. */
export function moduleStatus(module: Module): number {
  failIfAbandoned(module);
  return module.failed ? Status.Evaluated + 1 : module.status;
}

export function moduleRequests({ requests }: Module): string[][] {
  const rows: string[][] = [];
  for (let index = 0; index < requests.length; index++) {
    const { specifier, attributes } = requests[index];
    const row = [specifier];
    for (let at = 0; at < attributes.length; at++) append(row, attributes[at]);
    append(rows, row);
  }
  return rows;
}

export function moduleResolve(module: Module, index: number, target: Module): void {
  module.requests[index].module = target;
}
