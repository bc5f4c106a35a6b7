/** What a built-in iterator gives. */
export const IterationKind = { Keys: 0, Values: 1, Entries: 2 } as const;
