import type { Value } from "@flatplane/layout";
import type { Task } from "./task.ts";

interface Debt {
  readonly realm: Value;
  readonly task: Task;
}

/** The host's promises that guests have been given, and that have not yet been settled there. */
export class OwedPromises {
  private readonly debts = new Set<Debt>();
  private readonly waiters: (() => void)[] = [];

  /** Gives the function to call once it is settled. */
  add(realm: Value, task: Task): () => void {
    const debt = { realm, task };
    this.debts.add(debt);
    task.owed++;
    return () => {
      this.debts.delete(debt);
      task.owed--;
      this.announce();
    };
  }

  /** Undefined if the realm is owed none. Those of a stopped call will never be settled, and do not count. */
  nextChange(realm: Value): Promise<void> | undefined {
    for (const debt of this.debts)
      if (debt.realm === realm && !debt.task.failure) return new Promise((resolve) => this.waiters.push(resolve));
    return undefined;
  }

  announce(): void {
    if (this.waiters.length > 0) for (const resolve of this.waiters.splice(0)) resolve();
  }
}
