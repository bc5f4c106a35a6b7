/** Captured frames as V8's lines of text, and as the CallSite objects that `Error.prepareStackTrace` gets. */

import { FunctionFlag } from "@flatplane/bytecode";
import { Shape } from "@flatplane/layout";
import { globalObject, ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { type GuestValue, getField, host, IsObject, kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { constructorNameOf, peekText, typeError } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";

export const ITEMS_PER_FRAME = 4;

interface Site {
  readonly functionName: string;
  /** Of the receiver of a method; otherwise empty. */
  readonly typeName: string;
  readonly constructs: boolean;
  readonly isNative: boolean;
  readonly fileName: string | undefined;
  readonly line: number | null;
  readonly column: number | null;
}

const siteSlot = kernel.createPrivateSymbol("site");
/** Made on first use. */
let callSitePrototype: object | undefined;

function typeNameOf(shape: unknown): string {
  if (shape === undefined || shape === kernel.shapeOf(globalObject)) return "";
  const prototype = getField(shape, Shape.prototype);
  return (prototype !== null && constructorNameOf(prototype)) || "Object";
}

function readSites(frames: unknown): Site[] {
  const sites: Site[] = [];
  for (let at = 0; at < kernel.lengthOf(frames); at += ITEMS_PER_FRAME) {
    const target = kernel.loadItem(frames, at);
    const isNative = kernel.hasFunctionFlag(target, FunctionFlag.Native);
    const isTopLevel = kernel.hasFunctionFlag(target, FunctionFlag.TopLevel);
    const place = isNative ? undefined : host.describeFrame(target, kernel.loadItem(frames, at + 1));
    append(sites, {
      functionName: isTopLevel ? "" : peekText(target, "name"),
      typeName: isTopLevel ? "" : typeNameOf(kernel.loadItem(frames, at + 3)),
      constructs: kernel.loadItem(frames, at + 2),
      isNative,
      fileName: place === undefined ? undefined : place[0],
      line: place === undefined ? null : place[1],
      column: place === undefined ? null : place[2],
    });
  }
  return sites;
}

function formatSite(site: Site): string {
  const place = site.isNative ? "<anonymous>" : `${site.fileName || "<anonymous>"}:${site.line}:${site.column}`;
  const name = site.functionName || "<anonymous>";
  if (site.constructs) return `new ${name} (${place})`;
  if (site.typeName) return `${site.typeName}.${name} (${place})`;
  return site.functionName ? `${name} (${place})` : place;
}

/** What follows the first line of a `stack`. */
export function formatFrames(frames: unknown): string {
  const sites = readSites(frames);
  let text = "";
  for (let index = 0; index < sites.length; index++) text += `\n    at ${formatSite(sites[index])}`;
  return text;
}

function siteMethod(read: (site: Site) => unknown): unknown {
  return function (this: GuestValue): unknown {
    const site = IsObject(this as unknown) ? this[siteSlot] : undefined;
    if (site === undefined) throw typeError("CallSite method called on an incompatible receiver");
    return read(site);
  };
}

function createCallSitePrototype(): object {
  const prototype = OrdinaryObjectCreate(ObjectPrototype);
  defineMethods(prototype, {
    getColumnNumber: siteMethod((site) => site.column),
    getEvalOrigin: siteMethod(() => undefined),
    getFileName: siteMethod((site) => site.fileName),
    // As V8 does for strict code, a site gives away neither its function nor its receiver.
    getFunction: siteMethod(() => undefined),
    getFunctionName: siteMethod((site) => site.functionName || null),
    getLineNumber: siteMethod((site) => site.line),
    getMethodName: siteMethod((site) => (site.typeName && site.functionName) || null),
    getPromiseIndex: siteMethod(() => null),
    getScriptNameOrSourceURL: siteMethod((site) => site.fileName),
    getThis: siteMethod(() => undefined),
    getTypeName: siteMethod((site) => site.typeName || null),
    isAsync: siteMethod(() => false),
    isConstructor: siteMethod((site) => site.constructs),
    isEval: siteMethod(() => false),
    isNative: siteMethod((site) => site.isNative),
    isPromiseAll: siteMethod(() => false),
    isToplevel: siteMethod((site) => !site.typeName && !site.constructs),
    toString: siteMethod(formatSite),
  });
  return prototype;
}

export function createCallSites(frames: unknown): object[] {
  callSitePrototype ??= createCallSitePrototype();
  const sites = readSites(frames);
  const callSites: object[] = [];
  for (let index = 0; index < sites.length; index++) {
    const callSite = OrdinaryObjectCreate(callSitePrototype);
    kernel.defineOwn(callSite, siteSlot, sites[index], 0);
    append(callSites, callSite);
  }
  return callSites;
}
