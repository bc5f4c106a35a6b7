export type GuestErrorName = "Error" | "RangeError" | "ReferenceError" | "SyntaxError" | "TypeError" | "URIError";

/**
 * Thrown by a leaf or an exit, to throw an error of that name in the guest. It is no Error, since the host's stack would
 * take ten microseconds to capture and is never read.
 */
export class LeafError {
  constructor(
    readonly guestName: GuestErrorName,
    readonly message: string,
  ) {}
}
