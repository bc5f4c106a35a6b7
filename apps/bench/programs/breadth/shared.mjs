export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export class Base {
  listeners = [];

  notify(event) {
    for (const listener of this.listeners) listener(event);
  }
}
