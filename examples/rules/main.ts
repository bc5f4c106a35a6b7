/** Users' rules over the host's data: `npm run example -- examples/rules/main.ts`. */

import { GuestError, Isolate, LimitError } from "flatplane";

interface Order {
  readonly id: number;
  readonly placed: Date;
  readonly items: readonly { readonly price: number; readonly quantity: number }[];
  readonly country: string;
}

/** As users typed them. Each is an expression over `order`, and may ask the host for `rateOf(country)`. */
const RULES: Record<string, string> = {
  large: "order.items.reduce((sum, { price, quantity }) => sum + price * quantity, 0) * rateOf(order.country) > 100",
  weekend: "[0, 6].includes(order.placed.getUTCDay())",
  misspelt: "order.item.length > 1",
  endless: "(() => { for (;;); })()",
};

const ORDERS: readonly Order[] = [
  { id: 1, placed: new Date("2025-03-01"), items: [{ price: 30, quantity: 3 }], country: "GB" },
  { id: 2, placed: new Date("2025-03-03"), items: [{ price: 30, quantity: 3 }], country: "US" },
];

const RATES = new Map([["GB", 1.25]]);
const rateOf = (country: unknown): number => RATES.get(String(country)) ?? 1;

/** A rule has an isolate to itself, so that it cannot change what another sees. */
function verdictsOf(name: string, rule: string): string {
  const isolate = new Isolate({ limits: { memoryMb: 16, fuel: 1_000_000 }, deterministic: true });
  try {
    const context = isolate.createContext({ globals: { rateOf } });
    const test = context.compileFunction(`return Boolean(${rule}\n)`, { parameters: ["order"], filename: name });
    const matching = ORDERS.filter((order) => test.call(order) === true);
    return `matches ${matching.map(({ id }) => id).join(", ")}`;
  } catch (error) {
    if (error instanceof GuestError) return `has a fault: ${error.guestName}: ${error.message}`;
    if (error instanceof LimitError) return `was stopped at its ${error.limit} limit`;
    throw error;
  } finally {
    isolate.dispose();
  }
}

for (const [name, rule] of Object.entries(RULES)) console.log(`${name} ${verdictsOf(name, rule)}`);
