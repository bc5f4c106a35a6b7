/** `RegExp.$1` and its kin. https://github.com/tc39/proposal-regexp-legacy-features */

import { Matching } from "../../kernel/regexp/records.ts";
import { getField, kernel, setField } from "../macros.ts";
import { defineAccessor } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";
import { RegExpConstructor } from "./constructor.ts";
import { RegExpMatching } from "./create.ts";
import { captureCount } from "./exec.ts";

function requireConstructorItself(receiver: unknown): void {
  if (receiver !== RegExpConstructor) throw typeError("The legacy properties of RegExp work on RegExp alone");
}

function defineStatic(
  name: string,
  read: (subject: string) => string,
  write: ((value: unknown) => void) | undefined = undefined,
): void {
  function get(this: unknown): string {
    requireConstructorItself(this);
    return read(getField(RegExpMatching, Matching.subject));
  }
  function set(this: unknown, value: unknown): void {
    requireConstructorItself(this);
    write!(value);
  }
  defineAccessor(RegExpConstructor, name, get, write && set);
}

function captured(subject: string, capture: number): string {
  return capture < captureCount() ? (kernel.capturedText(subject, capture) ?? "") : "";
}

/** A match resets it to zero, which stands for the subject. */
function readInput(subject: string): string {
  const input = getField(RegExpMatching, Matching.input);
  return input === 0 ? subject : input;
}

function writeInput(value: unknown): void {
  setField(RegExpMatching, Matching.input, `${value}`);
}

function definePair(name: string, alias: string, read: (subject: string) => string): void {
  defineStatic(name, read);
  defineStatic(alias, read);
}

function defineGroup(capture: number): void {
  defineStatic(`$${capture}`, (subject) => captured(subject, capture));
}

defineStatic("input", readInput, writeInput);
defineStatic("$_", readInput, writeInput);
definePair("lastMatch", "$&", (subject) => captured(subject, 0));
definePair("lastParen", "$+", (subject) => (captureCount() > 1 ? captured(subject, captureCount() - 1) : ""));
definePair("leftContext", "$`", (subject) => subject && kernel.substring(subject, 0, kernel.matchStart()));
definePair("rightContext", "$'", (subject) => subject && kernel.substring(subject, kernel.matchEnd(), subject.length));
for (let capture = 1; capture <= 9; capture++) defineGroup(capture);
