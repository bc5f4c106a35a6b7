/**
 * Scopes as the engine stores them, for lazy functions and eval code. The text is the scope's flags, then a word for
 * each slot: one character of attributes, and the name.
 */

import type { ParseOptions } from "@flatplane/parser";
import type { ScopeInfo } from "../compiled.ts";
import { Hidden, lookUp, nearestWithEnvironment, PRIVATE_SUFFIXES, Scope, ScopeFlag } from "./scope.ts";

const KIND_MASK = 7;
const CHECKED = 8;
const MUTABLE = 16;
const IN_CELL = 32;
const PRINTABLE = 64;

const decodedScopes = new WeakMap<ScopeInfo, Scope>();
const optionsAtSites = new WeakMap<ScopeInfo, ParseOptions>();

/** Describes the environments that code in a scope can reach. */
export function encodeScope(from: Scope | null): ScopeInfo | null {
  const scope = nearestWithEnvironment(from);
  if (scope === null) return null;
  if (scope.info !== null) return scope.info;
  const words = [String(scope.flags)];
  for (const { kind, checked, writes, inCell, name } of scope.slots ?? []) {
    const attributes = kind | (checked ? CHECKED : 0) | (writes > 1 ? MUTABLE : 0) | (inCell ? IN_CELL : 0);
    words.push(String.fromCharCode(PRINTABLE | attributes) + name);
  }
  scope.info = { parent: encodeScope(scope.parent), encoded: words.join(" ") };
  return scope.info;
}

/** The call of a direct eval has a scope of its own, without slots, to say whether it is strict. */
export function encodeEvalSite(scope: Scope, strict: boolean): ScopeInfo {
  return { parent: encodeScope(scope), encoded: String(strict ? ScopeFlag.Strict : 0) };
}

export function decodeScope(info: ScopeInfo | null): Scope | null {
  const missing: ScopeInfo[] = [];
  let scope: Scope | null = null;
  for (let link = info; link !== null && scope === null; link = link.parent) {
    scope = decodedScopes.get(link) ?? null;
    if (scope === null) missing.push(link);
  }
  for (let index = missing.length - 1; index >= 0; index--) scope = decodeOne(missing[index], scope);
  return scope;
}

function decodeOne(info: ScopeInfo, parent: Scope | null): Scope {
  const words = info.encoded.split(" ");
  const scope = new Scope(parent, null, Number(words[0]));
  scope.info = info;
  decodedScopes.set(info, scope);
  if (words.length === 1) return scope;
  scope.slots = [];
  scope.level = (nearestWithEnvironment(parent)?.level ?? 0) + 1;
  for (let index = 1; index < words.length; index++) {
    const attributes = words[index].charCodeAt(0);
    const variable = scope.declare(words[index].slice(1), attributes & KIND_MASK);
    variable.slot = index - 1;
    variable.captured = true;
    variable.checked = (attributes & CHECKED) !== 0;
    variable.inCell = (attributes & IN_CELL) !== 0;
    variable.writes = attributes & MUTABLE ? 2 : 1;
  }
  return scope;
}

/** A direct eval may use whatever the function around it has put in slots for it. */
export function evalParseOptions(site: ScopeInfo): ParseOptions {
  if (!optionsAtSites.has(site)) optionsAtSites.set(site, parseOptionsIn(decodeScope(site) as Scope));
  return optionsAtSites.get(site) as ParseOptions;
}

function parseOptionsIn(innermost: Scope): ParseOptions {
  const functionScope = lookUp(innermost, Hidden.this)?.scope;
  const privateNames: string[] = [];
  for (let scope: Scope | null = innermost; scope !== null; scope = scope.parent) {
    for (const name of scope.variables.keys()) {
      if (name[0] === "#" && !PRIVATE_SUFFIXES.some((suffix) => name.endsWith(suffix)))
        privateNames.push(name.slice(1));
    }
  }
  return {
    sourceType: "script",
    strict: (innermost.flags & ScopeFlag.Strict) !== 0,
    allowNewTarget: functionScope?.variables.has(Hidden.newTarget) ?? false,
    allowSuperProperty: functionScope?.variables.has(Hidden.super) ?? false,
    allowSuperCall: functionScope?.variables.has(Hidden.callee) ?? false,
    inClassInitializer: ((functionScope?.flags ?? 0) & ScopeFlag.Initializer) !== 0,
    privateNames,
  };
}
