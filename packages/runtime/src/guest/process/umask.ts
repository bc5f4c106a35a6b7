/** The program's own mask. The host's applies as well, and is never changed. */

const USUAL_MASK = 0o022;
let mask: number | undefined;

/** The mode for a new file or folder. */
export const masked = (mode: number): number => mode & ~(mask ?? 0);

export function umask(given?: number): number {
  const before = mask ?? USUAL_MASK;
  mask = given ?? mask;
  return before;
}
