/** The fields of the library's records that lead from a job to the promises that it would settle. */
export const RecordKey = { promise: 0, generator: 1, queue: 2, finish: 3 } as const;
