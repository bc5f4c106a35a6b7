/** The library functions that generated code calls. Each has the slot of its position here. */
export const RUNTIME_FUNCTIONS = ["IteratorStepValue"] as const;
