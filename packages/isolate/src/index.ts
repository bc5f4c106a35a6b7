export { Context, type ContextOptions, type Copied, type EvalOptions, type FunctionOptions } from "./api/context.ts";
export { DataCloneError, GuestError, LimitError, RUNTIME_SCRIPT_PREFIX, type SourceLocation } from "./api/errors.ts";
export type { Internals, SyntheticModule } from "./api/internals.ts";
export { Isolate, type IsolateEvents, type IsolateOptions, type RestoreOptions } from "./api/isolate.ts";
export type { LoadModule, ModuleLoader, Modules } from "./api/modules.ts";
export { requireOptions } from "./api/options.ts";
export { Reference } from "./api/reference.ts";
export type { Snapshot } from "./api/snapshot.ts";
export { cachedSnapshot, type SnapshotCacheOptions } from "./api/snapshot-cache.ts";
export { exposeTest262 } from "./api/test262.ts";
export { blocking, borrowing, type HostFunction } from "./boundary/host-functions.ts";
export type { CallOptions } from "./boundary/job.ts";
export { type Interpreter, type Precompiled, wasmInterpreter } from "./engine/build.ts";
export { kernelBytes } from "./engine/default-build.ts";
export { DEFAULT_LIMITS, type LimitName, type Limits, type Usage } from "./engine/limits.ts";
export * from "./inspection/index.ts";
export type { CallInfo, FunctionCallback } from "./v8/callbacks.ts";
export { EscapableHandleScope, HandleScope, Local } from "./v8/handle-scope.ts";
export type { Interceptor, InterceptorInfo } from "./v8/interceptors.ts";
export { Module, type ModuleStatus, type ResolveModule } from "./v8/module.ts";
export { Persistent } from "./v8/persistent.ts";
export { Script } from "./v8/script.ts";
export { type Accessor, FunctionTemplate, type FunctionTemplateOptions, ObjectTemplate } from "./v8/templates.ts";
export { TryCatch } from "./v8/try-catch.ts";
export {
  ArrayValue,
  BigIntValue,
  BooleanValue,
  FunctionValue,
  NumberValue,
  ObjectValue,
  PromiseValue,
  type PropertyAttributes,
  StringValue,
  SymbolValue,
  Value,
} from "./v8/values.ts";
