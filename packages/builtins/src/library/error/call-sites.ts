/** Captured frames as V8's lines of text, and as the CallSite objects that `Error.prepareStackTrace` gets. */

import { FunctionFlag } from "@flatplane/bytecode";
import { FramePlace, ITEMS_PER_FRAME, KeyFilter, Symbols, Type } from "@flatplane/layout";
import { isCallForwarder } from "../function/function.ts";
import { globalObject, ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { type GuestValue, hasType, hole, host, IsObject, kernel } from "../macros.ts";
import { ToObject } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { constructorNameOf, peekText, shorten, typeError } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";
import { peekProperty } from "../operations/peek.ts";

/** What describing a frame costs the host. */
const FRAME_COST = 100;

interface Site {
  readonly functionName: string;
  /** Of the receiver of a method; otherwise empty. */
  readonly typeName: string;
  /** The key under which that receiver has the function, if it is known; otherwise empty. */
  readonly methodName: string;
  readonly constructs: boolean;
  readonly awaits: boolean;
  /** A FramePlace; undefined for a built-in. */
  readonly place: object | undefined;
}

const siteSlot = kernel.createPrivateSymbol("site");
/** Made on first use. */
let callSitePrototype: object | undefined;

function partOf(place: object | undefined, index: number): GuestValue {
  return place === undefined ? undefined : kernel.loadItem(place, index);
}

function typeNameOf(receiver: unknown): string {
  if (receiver === undefined || receiver === null || receiver === hole() || receiver === globalObject) return "";
  if (hasType(receiver, Type.JSProxy)) return "Proxy";
  const object = ToObject(receiver);
  if (hasType(object, Type.JSFunction) && kernel.hasFunctionFlag(object, FunctionFlag.ClassConstructor)) {
    return peekText(object, "name");
  }
  const name = constructorNameOf(object) || "Object";
  return (name === "Object" && peekText(object, Symbols.toStringTag)) || name;
}

/** What follows the last `mark` in a name, or all of it. */
function after(mark: string, name: string): string {
  let start = name.length;
  while (start > 0 && name[start - 1] !== mark) start--;
  return kernel.substring(name, start, name.length);
}

/** As V8 does, it tries the function's own name, and then looks for one enumerable key that holds it. */
function methodNameOf(receiver: object, target: object, functionName: string): string {
  const isAccessor = kernel.hasStringAt(functionName, "get ", 0) || kernel.hasStringAt(functionName, "set ", 0);
  if (isAccessor) return after(" ", functionName);
  const likely = after(".", functionName);
  if (peekProperty(receiver, likely) === target) return likely;
  let found = "";
  for (let holder = receiver; holder !== null; holder = kernel.prototypeOf(holder)) {
    if (hasType(holder, Type.JSProxy, Type.JSInterceptedObject)) break;
    const keys = kernel.ownKeys(holder, KeyFilter.Strings | KeyFilter.OnlyEnumerable | KeyFilter.WithoutIndices);
    for (let index = 0; index < keys.length; index++) {
      if (peekProperty(holder, keys[index]) !== target) continue;
      if (found !== "" && found !== keys[index]) return "";
      found = keys[index];
    }
  }
  return shorten(found);
}

function createSite(target: object, where: unknown, constructs: boolean, receiver: unknown, awaits: boolean): Site {
  kernel.charge(FRAME_COST);
  const isNative = kernel.hasFunctionFlag(target, FunctionFlag.Native);
  const place = isNative ? undefined : host.describeFrame(target, where);
  const isTopLevel = kernel.hasFunctionFlag(target, FunctionFlag.TopLevel);
  let functionName = isTopLevel ? "" : peekText(target, "name") || shorten(partOf(place, FramePlace.literalName) ?? "");
  if (partOf(place, FramePlace.evalOrigin) !== undefined && (functionName === "" || functionName === "anonymous")) {
    functionName = "eval";
  }
  const typeName = constructs || (isTopLevel && functionName === "eval") ? "" : typeNameOf(receiver);
  const methodName = typeName && methodNameOf(ToObject(receiver), target, functionName);
  return { functionName, typeName, methodName, constructs, awaits, place };
}

function readSites(frames: unknown, awaiters: GuestValue[] | undefined): Site[] {
  const sites: Site[] = [];
  for (let at = 0; at < kernel.lengthOf(frames); at += ITEMS_PER_FRAME) {
    if (isCallForwarder(kernel.loadItem(frames, at))) continue;
    const offset = kernel.loadItem(frames, at + 1);
    const constructs = kernel.loadItem(frames, at + 2);
    append(sites, createSite(kernel.loadItem(frames, at), offset, constructs, kernel.loadItem(frames, at + 3), false));
  }
  for (let at = 0; awaiters !== undefined && at < awaiters.length; at += 2) {
    if (kernel.hasFunctionFlag(awaiters[at], FunctionFlag.Native)) continue;
    append(sites, createSite(awaiters[at], ~awaiters[at + 1], false, undefined, true));
  }
  return sites;
}

function fileNameOf({ place }: Site): string | undefined {
  return partOf(place, FramePlace.evalOrigin) === undefined ? partOf(place, FramePlace.script) : undefined;
}

/** A path, an accessor's name or a private one stands without its type. */
function isBareName(name: string): boolean {
  if (name[0] === "#" || name[0] === "<") return false;
  return kernel.stringIndexOf(name, ".", 0) < 0 && kernel.stringIndexOf(name, " ", 0) < 0;
}

function formatCallee({ functionName, typeName, methodName, constructs }: Site): string {
  if (constructs) return `new ${functionName || "<anonymous>"}`;
  if (typeName === "") return functionName;
  if (functionName === "") return `${typeName}.${methodName || "<anonymous>"}`;
  const name = isBareName(functionName) ? `${typeName}.${functionName}` : functionName;
  return methodName === "" || methodName === after(".", functionName) ? name : `${name} [as ${methodName}]`;
}

function formatSite(site: Site): string {
  const name = formatCallee(site);
  const place = partOf(site.place, FramePlace.text) ?? "<anonymous>";
  return (site.awaits ? "async " : "") + (name === "" ? place : `${name} (${place})`);
}

/** What follows the first line of a `stack`. */
export function formatFrames(frames: unknown, awaiters: unknown[] | undefined): string {
  const sites = readSites(frames, awaiters);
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
    getColumnNumber: siteMethod((site) => partOf(site.place, FramePlace.column) ?? null),
    getEnclosingColumnNumber: siteMethod((site) => partOf(site.place, FramePlace.functionColumn) ?? null),
    getEnclosingLineNumber: siteMethod((site) => partOf(site.place, FramePlace.functionLine) ?? null),
    getEvalOrigin: siteMethod((site) => partOf(site.place, FramePlace.evalOrigin)),
    getFileName: siteMethod(fileNameOf),
    // As V8 does for strict code, a site gives away neither its function nor its receiver.
    getFunction: siteMethod(() => undefined),
    getFunctionName: siteMethod((site) => site.functionName || null),
    getLineNumber: siteMethod((site) => partOf(site.place, FramePlace.line) ?? null),
    getMethodName: siteMethod((site) => site.methodName || null),
    getPosition: siteMethod((site) => partOf(site.place, FramePlace.position) ?? 0),
    getPromiseIndex: siteMethod(() => null),
    getScriptHash: siteMethod(() => ""),
    getScriptNameOrSourceURL: siteMethod((site) => partOf(site.place, FramePlace.sourceUrl) ?? fileNameOf(site)),
    getThis: siteMethod(() => undefined),
    getTypeName: siteMethod((site) => site.typeName || null),
    isAsync: siteMethod((site) => site.awaits),
    isConstructor: siteMethod((site) => site.constructs),
    isEval: siteMethod((site) => partOf(site.place, FramePlace.evalOrigin) !== undefined),
    isNative: siteMethod(() => false),
    isPromiseAll: siteMethod(() => false),
    isToplevel: siteMethod((site) => !site.typeName && !site.constructs),
    toString: siteMethod(formatSite),
  });
  return prototype;
}

export function createCallSites(frames: unknown, awaiters: unknown[] | undefined): object[] {
  callSitePrototype ??= createCallSitePrototype();
  const sites = readSites(frames, awaiters);
  const callSites: object[] = [];
  for (let index = 0; index < sites.length; index++) {
    const callSite = OrdinaryObjectCreate(callSitePrototype);
    kernel.defineOwn(callSite, siteSlot, sites[index], 0);
    append(callSites, callSite);
  }
  return callSites;
}
