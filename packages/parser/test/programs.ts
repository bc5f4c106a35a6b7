// Random programs from a loose grammar, so that many are valid and the rest are near misses.
import fc from "fast-check";

const GRAMMAR = {
  N: "a ¦ b ¦ c ¦ a ¦ b ¦ c ¦ a ¦ b ¦ c ¦ async ¦ await ¦ yield ¦ let ¦ of ¦ get ¦ static ¦ eval ¦ arguments ¦ using ¦ \\u0061 ¦ é",
  L: "1 ¦ 0x1F ¦ 1_0.5e-3 ¦ 010 ¦ 09 ¦ 7n ¦ 'x' ¦ '\\u{61}\\n' ¦ '\\1' ¦ null ¦ true ¦ this ¦ /[/]/g ¦ new . target",
  K: "N ¦ N ¦ 'k' ¦ 1 ¦ [ E ] ¦ __proto__ ¦ constructor ¦ if",
  T: "N ¦ N ¦ N ¦ [ B , B ] ¦ [ , ... T ] ¦ { N } ¦ { N = E , K : B } ¦ { ... N }",
  B: "T ¦ T ¦ T = E",
  P: "( ) ¦ ( B ) ¦ ( B , B ) ¦ ( B , ) ¦ ( ... T )",
  F: "{ } ¦ { S } ¦ { S S } ¦ { return E } ¦ { 'use\\x20strict' ; S } ¦ { STRICT ; S }",
  M: "K P F ¦ get K ( ) F ¦ set K ( B ) F ¦ async K P F ¦ * K P F ¦ async * K P F",
  C: "M ¦ static M ¦ K ; ¦ K = E ; ¦ #p ; ¦ #p P F ¦ static { S } ¦ C C",
  O: "+ ¦ - ¦ * ¦ / ¦ ** ¦ < ¦ >>> ¦ === ¦ & ¦ && ¦ || ¦ ?? ¦ in ¦ instanceof ¦ ,",
  E: `N ¦ N ¦ L ¦ L ¦ E O E ¦ E O E ¦ ( E ) ¦ T = E ¦ E = E ¦ N += E ¦ N ??= E ¦ E ? E : E ¦ ! E ¦ - E ¦ delete E ¦ ++ N ¦ N -- ¦ E . N
    ¦ E ?. N ¦ E [ E ] ¦ E ( E ) ¦ E ?. ( ... E ) ¦ new E ¦ [ E , ... E ] ¦ { K : E , M } ¦ { N , ... E } ¦ P => E ¦ P => F ¦ N => E
    ¦ async P => F ¦ async N => E ¦ function P F ¦ function * N P F ¦ async function N P F ¦ class { C } ¦ class N extends E { C }
    ¦ yield E ¦ await E ¦ super . N ¦ super ( ) ¦ this . #p ¦ #p in E ¦ import ( E ) ¦ \`x\${ E }y\` ¦ N \`\\u\``,
  D: "var ¦ let ¦ const",
  S: `E ; ¦ E ; ¦ E NEWLINE ¦ ; ¦ D T = E ; ¦ D N ; ¦ { S S } ¦ { using N = E } ¦ if ( E ) S ¦ if ( E ) S else S ¦ N : S ¦ break N ;
    ¦ while ( E ) { S continue } ¦ do S while ( E ) ¦ for ( D B ; E ; E ) S ¦ for ( D T of E ) S ¦ for ( T in E ) S ¦ for await ( N of E ) S
    ¦ switch ( E ) { case E : S default : S } ¦ try { S } catch ( T ) { S } ¦ with ( E ) S ¦ throw E ; ¦ function N P F
    ¦ function N P F ¦ async function * N P F ¦ class N { C }`,
  I: "S ¦ S ¦ S ¦ import N , { N as N } from 'm' ; ¦ export { N as 'n' } ; ¦ export default E ; ¦ export D T = E ; ¦ export * as N from 'm' with { a : 'b' } ;",
};
const RULES = new Map(
  Object.entries(GRAMMAR).map(([name, text]) => [name, text.split("¦").map((rule) => rule.trim().split(/\s+/))]),
);
const SPELLINGS = new Map([
  ["NEWLINE", "\n"],
  ["STRICT", "'use strict'"],
]);

/** Each choice picks a rule. When they run out, the first rule of each symbol ends the recursion. */
function derive(symbol, choices) {
  const rules = RULES.get(symbol);
  if (!rules) return [SPELLINGS.get(symbol) ?? symbol];
  return rules[(choices.pop() ?? 0) % rules.length].flatMap((part) => derive(part, choices));
}

const MUTATIONS = [
  () => {},
  () => {},
  (tokens, index) => tokens.splice(index, 1),
  (tokens, index) => tokens.splice(index, 0, "\n"),
  (tokens, index, other) => tokens.splice(index, 0, tokens[other % tokens.length]),
];

const choice = fc.noBias(fc.nat(99_999));

export const programs = fc
  .tuple(
    fc.array(choice, { minLength: 3, maxLength: 40, size: "max" }),
    fc.constantFrom("script", "module"),
    choice,
    choice,
    choice,
  )
  .map(([choices, sourceType, mutation, index, other]) => {
    const remaining = [...choices];
    const symbol = sourceType === "module" ? "I" : "S";
    const tokens = [...derive(symbol, remaining), ...derive(symbol, remaining)];
    MUTATIONS[mutation % MUTATIONS.length](tokens, index % tokens.length, other);
    return { source: tokens.join(" "), sourceType };
  });
