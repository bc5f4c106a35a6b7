// Random programs that always end, and that log enough to show a wrong order, scope or register.
import fc from "fast-check";

const GRAMMAR = {
  V: "a ¦ b ¦ c ¦ d",
  W: "b ¦ c",
  N: "a ¦ d",
  L: "1 ¦ 0 ¦ 2 ¦ 3 ¦ -0 ¦ 1.5 ¦ 'x' ¦ '' ¦ null ¦ undefined ¦ true ¦ 1073741823",
  K: "'x' ¦ 'y' ¦ 0 ¦ 1 ¦ ( E ) + ''",
  O: "+ ¦ - ¦ * ¦ & ¦ | ¦ >>> ¦ < ¦ >= ¦ === ¦ !== ¦ == ¦ != ¦ && ¦ || ¦ ?? ¦ ,",
  A: "= ¦ = ¦ += ¦ -= ¦ ||= ¦ &&= ¦ ??=",
  R: "V ¦ V ¦ V ¦ o.x ¦ o[ K ] ¦ list[ V ]",
  P: "N ¦ [ a , d ] ¦ [ d = E , , ... a ] ¦ [ [ a ] , { d } = E ] ¦ { x : a , y : d = E } ¦ { [ K ] : a , ... d } ¦ { N = E }",
  I: "[ E , E ] ¦ list ¦ steps( E ) ¦ steps( E ) ¦ [ ... I , E ] ¦ ( function* () { G G } )()",
  E: `V ¦ V ¦ V ¦ L ¦ L ¦ log( E ) ¦ log( E , E , E ) ¦ ( E O E ) ¦ ( E O E ) ¦ ( E + E * E - E ) ¦ ( R A E ) ¦ ( R A E ) ¦ R ++ ¦ ( -- R )
    ¦ ( E ? E : E ) ¦ ( ! E ) ¦ ( typeof E ) ¦ ( typeof V === 'number' ) ¦ ( ( E )?.[ K ] ) ¦ o.m?.( E ) ¦ log( ... I ) ¦ [ E , E ]
    ¦ ( { x : E , y : E , [ K ] : E } ) ¦ \`\${ E }-\${ E }\` ¦ ( [ R , R = E ] = I ) ¦ ( { x : R , y : R = E } = o ) ¦ ( () => E )()
    ¦ later( () => E ) ¦ later( () => { S return E } ) ¦ ( function ( V , e = E ) { S return E } )( E ) ¦ ( ( P ) => { S return E } )( I )
    ¦ ( function ( a , b ) { S arguments[ 0 ] = E ; return [ a , arguments[ 1 ] , arguments.length ] } )( E , E )
    ¦ new ( class { #p = E ; x = this.#p ++ ; static { log( 1 ) } } )().x ¦ eval( " V A V + 1 " ) ¦ SUSPEND`,
  D: "let ¦ const",
  B: "{ S } ¦ { S S } ¦ { S S S } ¦ { D N = E ; S S } ¦ { S let N ; S } ¦ { D P = I ; S }",
  J: "break ¦ continue ¦ break outer ¦ continue outer",
  Y: "B ¦ { S if ( E ) J ; S } ¦ { try { S if ( E ) J ; } finally B S } ¦ { S J }",
  X: "for ( let i = 0 ; tick() && i < 3 ; i ++ ) { later( () => i ) ; Y } ¦ for ( D N of I ) Y ¦ for ( R in o ) Y ¦ for ( R of I ) Y ¦ while ( tick() && E ) Y ¦ do Y while ( tick() && E ) ;",
  S: `log( E ) ; ¦ log( a , b , c , d ) ; ¦ ( E ) ; ¦ R A E ; ¦ var W = E ; ¦ B ¦ if ( E ) B else B ¦ if ( E ) B ¦ OUTER X END ¦ OUTER X END
    ¦ try B catch ( e ) { log( e ) ; S } ¦ try B catch ( e ) { log( e ) } ¦ try B finally B ¦ if ( E ) throw E ; ¦ if ( E ) return E ;
    ¦ switch ( E ) { case 0 : S case 1 : S break ; default : S case 2 : case 3 : let N = E ; case 4 : S }
    ¦ { log( typeof h ) ; function h() { return V } log( h() ) } ¦ with ( { a : E } ) B ¦ eval( " var V = 7 " ) ;`,
  G: "S ¦ yield E ;",
};
const RULES = new Map(
  Object.entries(GRAMMAR).map(([name, text]) => [name, text.split("¦").map((rule) => rule.trim().split(/\s+/))]),
);

const PRELUDE = `
  const trace = [], pending = [], list = [1, 2, 3];
  const o = { x: 1, y: 2 };
  let fuel = 40;
  const tick = () => fuel-- > 0;
  const show = (value, depth = 0) =>
    value instanceof Error ? value.name
    : typeof value === "function" ? "function"
    : Object(value) !== value ? (Object.is(value, -0) ? "-0" : typeof value + String(value).slice(0, 40))
    : depth > 1 ? "…" : "{" + Object.entries(value).slice(0, 9).map(([key, item]) => key + show(item, depth + 1)) + "}";
  const log = (...values) => {
    if (trace.length > 500) throw new RangeError();
    trace.push(values.map((value) => show(value)).join());
    return values[0];
  };
  const later = (action) => pending.push(action);
  const steps = (first) => {
    let count = 0;
    return { [Symbol.iterator]() { return this }, next: () => ({ value: count ? count : first, done: ++count > 3 }), return: () => (log("closed"), {}) };
  };
  const attempt = (action) => { try { log(action()) } catch (error) { trace.push("threw " + show(error)) } };`;

/** Each choice picks a rule. When they run out, the first rule of each symbol ends the recursion. */
function derive(symbol, choices) {
  const rules = RULES.get(symbol);
  return rules ? rules[(choices.pop() ?? 0) % rules.length].flatMap((part) => derive(part, choices)) : [symbol];
}

/** Fills in what depends on the tokens around: a label's number, and `yield` outside of inner functions. */
function spell(tokens) {
  const labels = [];
  let labelCount = 0;
  const words = tokens.map((token) => {
    if (token === "OUTER") return `{ l${labels[labels.push(labelCount++) - 1]}:`;
    if (token === "END") return labels.pop() >= 0 && "}";
    return token === "outer" ? `l${labels[Math.max(0, labels.length - 2)]}` : token;
  });
  return words.join(" ");
}

const choices = fc.array(fc.noBias(fc.nat(99_999)), { minLength: 10, maxLength: 90, size: "max" });

/** Scripts whose value is their log. Some have syntax errors, such as a name that is declared twice. */
export const programs = fc
  .tuple(choices, choices, fc.constantFrom("", "", "'use strict';"))
  .map(([first, second, mode]) => {
    const body = [first, second].map((list) => spell(derive("S", [...list]))).join(" ");
    // Outside of a generator, a sloppy `yield(…)` is a call.
    const suspend = mode ? "log(a)" : "(yield(a))";
    return `${PRELUDE}
  var yield = log;
  function* main(a, b) { ${mode} var c = 3; let d = 4; ${body.replaceAll("SUSPEND", suspend)} log(a, b, c, d) }
  const running = main(1, 2);
  for (let turn = 0; turn < 5; turn++) attempt(() => running.next(turn));
  attempt(() => running.return(9));
  pending.slice(0, 20).forEach(attempt);
  trace.join("\\n") + show(o) + show(list)`;
  });
