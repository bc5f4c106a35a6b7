/** The bits of State.traceFlags. */
export const TraceFlag = { Shapes: 1, Caches: 2 } as const;

/** What the kernel reports to `traceObjectEvent`. From Monomorphic on, they are of caches. */
export const ObjectEvent = {
  ShapeAdded: 0,
  FieldWidened: 1,
  MadeDictionary: 2,
  PrototypeChanged: 3,
  Monomorphic: 4,
  Polymorphic: 5,
  Megamorphic: 6,
  SharedMiss: 7,
} as const;
