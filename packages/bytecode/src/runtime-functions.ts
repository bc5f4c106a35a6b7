/** The library functions that generated code calls. Each has the slot of its position here. */
export const RUNTIME_FUNCTIONS = [
  // Iteration
  "IteratorStepValue",
  "OpenIterator",
  "OpenAsyncIterator",
  "SkipIteratorValue",
  "CloseIteration",
  "CloseIterationOnThrow",
  "CallIteratorReturn",
  "requireIteratorResult",
  "ValueOfIteratorResult",
  "CollectRemaining",
  "ForInPrepare",
  "ForInNext",
  // Literals
  "SpreadToArray",
  "AppendSpread",
  "AppendChunk",
  "CopyDataProperties",
  "RestProperties",
  "SetLiteralPrototype",
  "DefineGetterOrSetter",
  "NameFunction",
  "CreateRegExpLiteral",
  "GetTemplateObject",
  // Classes
  "DefineClass",
  "DefineClassMethod",
  "CreatePrivateName",
  "GetSuperProperty",
  "SetSuperProperty",
  // Bindings
  "DeclareGlobals",
  "DeclareGlobalFunction",
  "InitializeGlobalLexical",
  "StoreHoistedGlobal",
  "DeleteGlobal",
  "DeleteOperator",
  "createKeySet",
  "DeclareEvalVariable",
  "EnterWith",
  "HasWithBinding",
  "GetObjectBinding",
  "SetObjectBinding",
  "MapArguments",
  "CallPossibleEval",
  // Suspension
  "CreateGenerator",
  "GeneratorDelegate",
  "CreateAsyncActivation",
  "AsyncFunctionAwait",
  "AsyncFunctionResolve",
  "AsyncFunctionReject",
  "AsyncFunctionResult",
  "AsyncFunctionFailure",
  "CreateAsyncGenerator",
  "AsyncGeneratorAwait",
  "AsyncGeneratorYield",
  "AsyncGeneratorDelegate",
  // `using`
  "createDisposal",
  "addResource",
  "recordFailure",
  "continueDisposal",
  // Modules
  "ModuleBindingCell",
  "ModuleImportCell",
  "GetImportMeta",
  "DynamicImport",
  // Errors
  "ThrowConstAssignment",
  "ThrowDerivedReturn",
  "ThrowInvalidAssignment",
  "ThrowNotDestructurable",
  "ThrowPrivateAccess",
  "ThrowSuperCalledTwice",
  "ThrowSuperDelete",
] as const;

export type RuntimeFunction = (typeof RUNTIME_FUNCTIONS)[number];

/** The slot of each. */
export const Runtime = Object.fromEntries(RUNTIME_FUNCTIONS.map((name, slot) => [name, slot])) as Readonly<
  Record<RuntimeFunction, number>
>;

/** What a runtime function is told of the function that it defines, names or misses. */
export const MemberKind = { Method: 0, Getter: 1, Setter: 2 } as const;

/**
 * A module's top level, called without an argument, returns its description: a list that starts with whether it
 * awaits, and goes on with rows of an entry's kind and three operands. A name of `null` stands for the namespace.
 */
export const ModuleEntry = {
  /** The specifier. Requests are numbered in order. */
  Request: 0,
  /** A key and a value, for the latest request. */
  Attribute: 1,
  /** The exported name and the local name. */
  LocalExport: 2,
  /** The exported name, the request and the imported name. */
  IndirectExport: 3,
  /** The request. */
  StarExport: 4,
} as const;

export const MODULE_ENTRY_LENGTH = 4;
