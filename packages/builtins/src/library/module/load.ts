/** Fetches a module and all that it imports. https://tc39.es/ecma262/#sec-LoadRequestedModules */

import { Cell, Executable, FunctionInfo, JSFunction, Script } from "@flatplane/layout";
import { runningMark } from "../intrinsics.ts";
import { ParseJSON } from "../json/parse.ts";
import { Call, type GuestValue, getField, host, kernel, setField } from "../macros.ts";
import { describe, syntaxError, typeError } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";
import { createKeySet } from "../operations/objects.ts";
import { IsPromise, whenSettled } from "../promise/operations.ts";
import { createSourceModule, createSyntheticModule, type Module, type ModuleRequest, Status } from "./record.ts";

/** A module that is not source text: `evaluate` gives an object with a property for each name. */
export interface SyntheticSource {
  readonly names: readonly string[];
  readonly evaluate: () => object;
}

/** Its functions may answer with promises. `type` is the import attribute of that name. */
export interface ModuleLoader {
  readonly resolve: (specifier: string, referrer: string | undefined, type: string | undefined) => unknown;
  /** Gives source text, or a SyntheticSource. */
  readonly load: (key: string, type: string | undefined) => unknown;
  /** Fills in a module's `import.meta`. */
  readonly initializeMeta: ((meta: object, key: string) => void) | undefined;
}

export let moduleLoader: ModuleLoader | undefined;

/** By type and key: the module, or the fetches that wait for it. */
const registry: Record<string, Entry | undefined> = createKeySet();

interface Entry {
  readonly id: string;
  readonly key: string;
  readonly type: string | undefined;
  module: Module | undefined;
  readonly waiting: Fetch[];
  /** The running mark under which it was asked for. After a termination, the answer may never be heard. */
  readonly mark: number;
}

/** The loading of one graph. Exactly one of its two callbacks is called. */
interface Loading {
  readonly onLoaded: () => void;
  readonly onFailed: (error: unknown) => void;
  /** Fetches that have not been started. Working through a list keeps a long chain of imports off the stack. */
  readonly queue: Fetch[];
  started: number;
  finished: number;
  isStarting: boolean;
  isOver: boolean;
  readonly visited: Record<number, true>;
}

interface Fetch {
  readonly loading: Loading;
  readonly request: ModuleRequest;
  readonly referrer: string | undefined;
}

export function setModuleLoader(loader: ModuleLoader): void {
  moduleLoader = loader;
}

export function scriptOf(callee: unknown): unknown {
  return getField(getField(getField(callee, JSFunction.executable), Executable.info), FunctionInfo.script);
}

/** Calls back at once, unless the answer is a promise. */
function ask<Context>(
  question: () => unknown,
  onAnswer: (context: Context, answer: GuestValue) => void,
  onError: (context: Context, error: unknown) => void,
  context: Context,
): void {
  let answer: GuestValue;
  try {
    answer = question();
  } catch (error) {
    onError(context, error);
    return;
  }
  if (IsPromise(answer)) whenSettled(answer, onAnswer, onError, context);
  else onAnswer(context, answer);
}

function typeOf({ attributes }: ModuleRequest): string | undefined {
  for (let index = 0; index < attributes.length; index += 2) {
    if (attributes[index] !== "type")
      throw syntaxError(`Import attribute "${describe(attributes[index])}" is not supported`);
  }
  const type = attributes.length === 0 ? undefined : attributes[1];
  if (type !== undefined && type !== "json")
    throw typeError(`Import attribute type "${describe(type)}" is unsupported`);
  return type;
}

function resolveRequest({ request, referrer }: Fetch): unknown {
  const type = typeOf(request);
  if (moduleLoader === undefined)
    throw typeError(`Cannot import '${describe(request.specifier)}': there are no modules here`);
  return Call(moduleLoader.resolve, undefined, request.specifier, referrer, type);
}

function onResolved(fetch: Fetch, key: string): void {
  const type = typeOf(fetch.request);
  const id = `${type} ${key}`;
  const known = registry[id];
  const mark = getField(runningMark, Cell.value);
  if (known?.module !== undefined) onFetched(fetch, known.module);
  else if (known !== undefined && known.mark === mark) append(known.waiting, fetch);
  else {
    const entry: Entry = { id, key, type, module: undefined, waiting: known?.waiting ?? [], mark };
    append(entry.waiting, fetch);
    registry[id] = entry;
    ask(() => Call((moduleLoader as ModuleLoader).load, undefined, key, type), onSource, onEntryFailed, entry);
  }
}

export function compileModule(key: string, source: string): Module {
  const code = host.compileModule(source, key);
  const module = createSourceModule(key, code);
  setField(scriptOf(code), Script.module, module);
  return module;
}

function parseJsonModule(key: string, source: string): unknown {
  try {
    return ParseJSON(source[0] === "\ufeff" ? kernel.substring(source, 1, source.length) : source);
  } catch (error) {
    throw syntaxError(`${describe(key)}: ${(error as Error).message}`);
  }
}

function createModule({ key, type }: Entry, source: string | SyntheticSource): Module {
  if (typeof source !== "string") return createSyntheticModule(key, source.names, source.evaluate);
  if (type === undefined) return compileModule(key, source);
  const value = parseJsonModule(key, source);
  return createSyntheticModule(key, ["default"], () => ({ default: value }));
}

function onSource(entry: Entry, source: string | SyntheticSource): void {
  if (registry[entry.id] !== entry) return;
  try {
    entry.module = createModule(entry, source);
  } catch (error) {
    onEntryFailed(entry, error);
    return;
  }
  for (let index = 0; index < entry.waiting.length; index++) onFetched(entry.waiting[index], entry.module);
  entry.waiting.length = 0;
}

/** A later import tries again. */
function onEntryFailed(entry: Entry, error: unknown): void {
  const { id, waiting } = entry;
  if (registry[id] !== entry) return;
  registry[id] = undefined;
  for (let index = 0; index < waiting.length; index++) onFetchFailed(waiting[index], error);
}

function onFetchFailed({ loading }: Fetch, error: unknown): void {
  if (loading.isOver) return;
  loading.isOver = true;
  Call(loading.onFailed, undefined, error);
}

function onFetched({ loading, request }: Fetch, module: Module): void {
  request.module = module;
  loading.finished++;
  if (module.status === Status.Unlinked && loading.visited[module.id] === undefined) {
    loading.visited[module.id] = true;
    for (let index = 0; index < module.requests.length; index++) {
      append(loading.queue, { loading, request: module.requests[index], referrer: module.key });
    }
  }
  advance(loading);
}

function advance(loading: Loading): void {
  if (loading.isStarting) return;
  loading.isStarting = true;
  while (loading.started < loading.queue.length && !loading.isOver) {
    const fetch = loading.queue[loading.started++];
    if (fetch.request.module !== undefined) onFetched(fetch, fetch.request.module);
    else ask(() => resolveRequest(fetch), onResolved, onFetchFailed, fetch);
  }
  loading.isStarting = false;
  if (loading.isOver || loading.finished < loading.queue.length) return;
  loading.isOver = true;
  Call(loading.onLoaded, undefined);
}

/** Calls back before it returns if the loader never has it wait. Then the request has its module. */
export function loadGraph(
  request: ModuleRequest,
  referrer: string | undefined,
  onLoaded: () => void,
  onFailed: (error: unknown) => void,
): void {
  const loading: Loading = {
    onLoaded,
    onFailed,
    queue: [],
    started: 0,
    finished: 0,
    isStarting: false,
    isOver: false,
    visited: createKeySet(),
  };
  append(loading.queue, { loading, request, referrer });
  advance(loading);
}
