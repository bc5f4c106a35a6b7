import { readdirSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";

const STEPS_DOWN = 8;

/**
 * V8 compiles on four threads however few cores there are, and they crowd out the program that they are meant to speed
 * up. On Linux a priority belongs to a thread, so they can be told to give way.
 */
export function favourMainThread(): void {
  if (process.platform !== "linux") return;
  const lower = Math.min(getPriority() + STEPS_DOWN, constants.priority.PRIORITY_LOW);
  try {
    for (const thread of readdirSync("/proc/self/task").map(Number)) {
      if (thread !== process.pid) setPriority(thread, lower);
    }
  } catch {
    // A sandbox may hide /proc or forbid this, which costs only speed.
  }
}
