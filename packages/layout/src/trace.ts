/** The bits of State.traceFlags. */
export const TraceFlag = { Shapes: 1, Caches: 2, Invalidations: 4 } as const;

/** What the kernel reports to `hostTraceShape`. */
export const ObjectEvent = { ShapeAdded: 0, FieldWidened: 1, MadeDictionary: 2, PrototypeChanged: 3 } as const;
