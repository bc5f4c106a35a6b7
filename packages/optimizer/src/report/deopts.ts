/** Says in a guest's terms why optimized code was left: --trace-deopt and the `deopt` event. */

import { Broker, type DeoptEvent, type TierHost } from "@flatplane/interpreter";
import { Protectors, Representation, State, type Value } from "@flatplane/layout";
import type { Guard, Suspect } from "../guards.ts";
import type { Activation, Origin } from "../hir/graph.ts";
import { INT32, Kind, NUMBER, ODDBALL, STRING, typeOfNumber, typeOfValue } from "../hir/types.ts";
import { REASONS, type Reason } from "../history.ts";
import { inGuestCode, locate, MAX_EXCERPT } from "./places.ts";

/** The first that covers a type names it. */
const TYPE_WORDS: readonly (readonly [type: number, words: string])[] = [
  [Kind.Smi, "a small integer"],
  [INT32, "a 32-bit integer"],
  [Kind.Double, "a fractional or large number"],
  [NUMBER, "a number"],
  [Kind.Undefined, "undefined"],
  [Kind.Null, "null"],
  [Kind.Boolean, "a boolean"],
  [NUMBER | ODDBALL, "a number"],
  [Kind.InternedString, "a constant string"],
  [STRING, "a string"],
  [Kind.Symbol, "a symbol"],
  [Kind.BigInt, "a BigInt"],
  [Kind.Receiver, "an object"],
];

/** By a field's Representation. */
const FIELD_WORDS: Readonly<Record<number, string | undefined>> = {
  [Representation.Smi]: "a small integer",
  [Representation.Double]: "a number",
  [Representation.HeapObject]: "never a number",
  [Representation.Tagged]: "never a fractional or large number",
};

const wordsFor = (type: number): string | undefined => TYPE_WORDS.find(([each]) => (type & ~each) === 0)?.[1];
/** A string that was not expected is just a string, however it is kept. */
const wordsForValue = (type: number): string | undefined => wordsFor(type & STRING ? STRING : type);

const rootOf = (activation: Activation): Activation =>
  activation.caller ? rootOf(activation.caller.activation) : activation;

/** Reading a value needs no realm. */
const readerOf = (host: TierHost): Broker => new Broker(host, 0 as Value);

export const wantsExplanations = (host: TierHost): boolean =>
  Boolean(host.flags["trace-deopt"]) || host.isListening("deopt");

export function explainFailure(host: TierHost, { origin, reason, suspect }: Guard): void {
  if (!wantsExplanations(host)) return;
  const [was, now] = suspect === null ? [] : [wordsFor(suspect.expected), wordsForValue(typeOfCulprit(host, suspect))];
  explain(host, (was && now && suspect?.source) || origin, reason, (subject) => {
    const operand = suspect?.source ? subject : `an operand of ${subject}`;
    return was && now ? `${operand} was ${was}, now ${now}` : `${subject} ${REASONS[reason]}`;
  });
}

/** `origin` is an instruction that relied on the Assumption. */
export function explainInvalidation(host: TierHost, origin: Origin, assumption: Value): void {
  const { view } = host;
  const was = FIELD_WORDS[view.load32(State.widenedFrom)];
  const protector = Object.entries(Protectors).find(([, each]) => each === assumption)?.[0];
  explain(host, origin, was ? "type" : "invalid", (subject) => {
    if (was) {
      const name = readerOf(host).textOf(view.loadAt(State.widenedKey)).slice(0, MAX_EXCERPT);
      const field = subject.endsWith(`.${name}\``) ? subject : name ? `the property \`${name}\`` : "a property";
      return `${field} was ${was}, now ${wordsForValue(typeOfValue(readerOf(host), view.loadAt(State.widenedFor)))}`;
    }
    if (protector) return `${subject} relied on built-ins that have been changed (the ${protector} protector)`;
    return `${subject} was taken to be constant, and has changed`;
  });
}

function explain(host: TierHost, origin: Origin, reason: Reason, describe: (subject: string) => string): void {
  const place = inGuestCode(origin);
  const { script, line, column, excerpt } = locate(host, place);
  const what = describe(
    reason === "unreached" || excerpt === "" || excerpt.length > MAX_EXCERPT ? "this code" : `\`${excerpt}\``,
  );
  const { activation } = place;
  const root = rootOf(activation);
  const event: DeoptEvent = {
    function: host.identify(activation.feedback as Value).function,
    optimized: host.identify(root.feedback as Value),
    script,
    line,
    column,
    reason,
    message: `line ${line}: ${what}`,
  };
  if (host.flags["trace-deopt"])
    host.print(
      `[deopt] ${activation.name}${root === activation ? "" : ` in ${root.name}`}, ${event.message.replace(/\s+/g, " ")}`,
    );
  host.emit("deopt", event);
}

function typeOfCulprit(host: TierHost, { held }: Suspect): number {
  const { view } = host;
  const word = view.load32(State.culprit);
  if (held === "bit") return Kind.Boolean;
  if (held !== "tagged") {
    return typeOfNumber(held === "float64" ? view.loadF64(State.culprit) : held === "uint32" ? word >>> 0 : word);
  }
  return typeOfValue(readerOf(host), word as Value);
}
