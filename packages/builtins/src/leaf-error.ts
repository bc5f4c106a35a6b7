export type GuestErrorName = "Error" | "RangeError" | "ReferenceError" | "SyntaxError" | "TypeError" | "URIError";

/** Thrown by a leaf or an exit, to throw an error of that name in the guest. */
export class LeafError extends Error {
  readonly guestName: GuestErrorName;

  constructor(guestName: GuestErrorName, message: string) {
    super(message);
    this.guestName = guestName;
  }
}
