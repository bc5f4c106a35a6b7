import type { Value } from "@flatplane/layout";
import type { Task } from "./task.ts";

export interface Debt {
  readonly realm: Value;
  /** The persistent slot of the guest's promise and its resolving functions. */
  readonly slot: number;
  /** The call that was given the promise, and then the one that pays for settling it. */
  task: Task;
}

/** The host's promises that guests have been given, and that have not yet been settled there. */
export class OwedPromises {
  private readonly debts = new Map<Task, Set<Debt>>();
  private readonly waiters: (() => void)[] = [];

  add(debt: Debt): void {
    this.debts.set(debt.task, (this.debts.get(debt.task) ?? new Set<Debt>()).add(debt));
    debt.task.owed++;
  }

  /** Says whether it was still owed. */
  remove(debt: Debt): boolean {
    const { task } = debt;
    if (!this.debts.get(task)?.delete(debt)) return false;
    if (--task.owed === 0) this.debts.delete(task);
    this.announce();
    return true;
  }

  owedTo(task: Task): Debt[] {
    return [...(this.debts.get(task) ?? [])];
  }

  /** Undefined if the realm is owed none. Those of a stopped call will never be settled, and do not count. */
  nextChange(realm: Value): Promise<void> | undefined {
    for (const [task, debts] of this.debts) {
      if (task.failure) continue;
      for (const debt of debts) if (debt.realm === realm) return new Promise((resolve) => this.waiters.push(resolve));
    }
    return undefined;
  }

  announce(): void {
    if (this.waiters.length > 0) for (const resolve of this.waiters.splice(0)) resolve();
  }
}
