// What the fuzzer's programs are made of. A word in capitals is a symbol, and `¦` parts its rules.
// `?name` at the start of a rule allows it only in that context, and `@name` enters the context for the rest of the rule.
// `AGAIN` repeats the first symbol of its rule.
// Derived classes have constructors, since Node 20's default one spreads its arguments, against the specification.
// Every function has the same variables: numbers x, y and z; anything v and w; objects o and p; arrays a and b; and so on.

const EXPRESSIONS = {
  SMALL: "1 ¦ 0 ¦ 2 ¦ 3 ¦ 5 ¦ 7 ¦ (-1) ¦ (-3) ¦ 31 ¦ 255",
  EDGE: `1073741823 ¦ 1073741824 ¦ (-1073741824) ¦ (-1073741825) ¦ 2147483647 ¦ 2147483648 ¦ (-2147483648) ¦ 4294967295 ¦ 4294967296
    ¦ (-0) ¦ (-0) ¦ 0 ¦ 0.5 ¦ (-0.5) ¦ (-1.5) ¦ 2.5 ¦ NaN ¦ Infinity ¦ (-Infinity) ¦ 9007199254740992 ¦ 1e21 ¦ 65536 ¦ 46341 ¦ 32 ¦ 134217728`,
  VAR: "x ¦ y ¦ z ¦ i ¦ x ¦ y",
  NAME: "x ¦ x ¦ y ¦ z",
  OP: "+ ¦ + ¦ - ¦ * ¦ / ¦ % ¦ & ¦ | ¦ ^ ¦ << ¦ >> ¦ >>>",
  ORDER: "< ¦ <= ¦ > ¦ >= ¦ === ¦ !== ¦ == ¦ !=",
  EQUAL: "=== ¦ !== ¦ == ¦ !=",
  ROUND: "floor ¦ ceil ¦ round ¦ trunc ¦ abs ¦ sqrt ¦ fround ¦ clz32 ¦ sign",
  PLACE: `x ¦ y ¦ z ¦ z ¦ c ¦ d ¦ G ¦ L ¦ o.NAME ¦ p.NAME ¦ OBJ.NAME ¦ OBJ[KEY] ¦ a[SLOT] ¦ b[SLOT] ¦ ARR[SLOT] ¦ t[INDEX]
    ¦ VIEW[INDEX] ¦ OBJ.via ¦ OBJ[SLOT] ¦ g.x`,
  SLOT: "0 ¦ 1 ¦ i ¦ i ¦ 2 ¦ (i + 1) ¦ (i - 1) ¦ (NUM & 3) ¦ (NUM & 7) ¦ (VAR % 4) ¦ (a.length & 15) ¦ 5 ¦ 40",
  INDEX: "0 ¦ i ¦ i ¦ SLOT ¦ SLOT ¦ x ¦ y ¦ NUM ¦ (a.length - 1)",
  KEY: "'x' ¦ 'y' ¦ key ¦ key ¦ symbol ¦ keys[i] ¦ keys[NUM & 3] ¦ (BOOL ? 'x' : 'y') ¦ s",
  NUM: `VAR ¦ VAR ¦ VAR ¦ SMALL ¦ EDGE ¦ K ¦ PLACE ¦ PLACE ¦ (NUM OP NUM) ¦ (NUM OP NUM) ¦ (NUM OP NUM) ¦ (NUM OP SMALL) ¦ (NUM OP EDGE)
    ¦ (NUM + NUM | 0) ¦ (NUM * NUM | 0) ¦ (NUM / NUM | 0) ¦ (NUM % NUM | 0) ¦ (NUM >>> 0) ¦ ((NUM & MASK) * (NUM & MASK) OP NUM)
    ¦ (NUM + NUM + NUM >>> SMALL) ¦ (NUM & MASK) ¦ (- NUM) ¦ (~NUM) ¦ (+ANY) ¦ (NUM ** 2) ¦ (PLACE++) ¦ (--PLACE) ¦ (PLACE OP= NUM)
    ¦ (BOOL ? NUM : NUM) ¦ (BOOL ? NUM : EDGE) ¦ (NUM || NUM) ¦ (NUM && NUM) ¦ (ANY ?? NUM) ¦ (BOOL OP NUM) ¦ Math.ROUND(NUM) ¦ Math.ROUND(NUM)
    ¦ Math.min(NUM, NUM) ¦ Math.max(NUM, NUM, NUM) ¦ Math.max(...ARR) ¦ Math.imul(NUM, NUM) ¦ Math.atan2(NUM, NUM) ¦ Number(ANY) ¦ parseInt(STR)
    ¦ ARR.length ¦ STR.length ¦ VIEW.length ¦ ARR[INDEX] ¦ a[INDEX] ¦ STR.charCodeAt(INDEX) ¦ STR.codePointAt(INDEX) ¦ ARR.push(NUM) ¦ ARR.pop()
    ¦ ARR.indexOf(NUM) ¦ ARR.at(INDEX) ¦ ARR.reduce((x, y, i) => @fn NUM, SMALL) ¦ OBJ.sum(NUM) ¦ OBJ.secret ¦ FN(NUM) ¦ FN(NUM, NUM) ¦ FN(...ARR)
    ¦ FN.call(ANY, NUM) ¦ FN.apply(OBJ, ARR) ¦ (hook(), NUM) ¦ (NUM + hook()) ¦ (NUM OP sly) ¦ (v OP NUM) ¦ map.size ¦ g.length ¦ dataView.getInt16(SLOT) ¦ dataView.getUint32(INDEX, BOOL) ¦ re.lastIndex
    ¦ ?h1 h1(NUM, NUM, OBJ, ARR) ¦ ?h1 h1(x, y, o, a) ¦ ?h2 h2(NUM, NUM, OBJ, ARR) ¦ ?h2 h2(NUM, y, p, b) ¦ ?h2 (fuel-- > 6 ? f(NUM, y, o, a) : NUM)
    ¦ ?gen (yield NUM) ¦ ?async (await NUM) ¦ ?args arguments.length ¦ ?args arguments[SLOT] ¦ ?args FN.apply(this, arguments)`,
  MASK: "1 ¦ 7 ¦ 255 ¦ 65535 ¦ 67108864 ¦ 134217728 ¦ 1073741823 ¦ 2147483647 ¦ (-2)",
  BOOL: `(x > 2) ¦ (i & 1) ¦ late ¦ !late ¦ (NUM ORDER NUM) ¦ (NUM ORDER NUM) ¦ (VAR ORDER SMALL) ¦ (ANY EQUAL ANY) ¦ (ANY ORDER ANY) ¦ (STR ORDER STR)
    ¦ (OBJ EQUAL OBJ) ¦ (ANY EQUAL ODD) ¦ !ANY ¦ !!NUM ¦ (BOOL && BOOL) ¦ (BOOL || BOOL) ¦ (typeof ANY === TYPE) ¦ (ANY instanceof CLASS) ¦ (OBJ instanceof CLASS)
    ¦ (KEY in OBJ) ¦ (INDEX in ARR) ¦ isNaN(NUM) ¦ isFinite(NUM) ¦ Number.isNaN(ANY) ¦ Number.isFinite(NUM) ¦ Number.isInteger(NUM) ¦ Object.is(NUM, EDGE)
    ¦ Array.isArray(ANY) ¦ ARR.includes(NUM) ¦ ARR.some((x, i) => @fn BOOL) ¦ OBJ.hasOwnProperty(KEY) ¦ map.has(ANY) ¦ Point.has(OBJ) ¦ Boolean(ANY) ¦ re.test(STR)`,
  TYPE: "'number' ¦ 'object' ¦ 'function' ¦ 'undefined' ¦ 'string' ¦ 'boolean'",
  CLASS: "Point ¦ Child ¦ Old ¦ Object ¦ Array",
  ODD: "undefined ¦ null ¦ true ¦ false ¦ '' ¦ '1' ¦ 'x' ¦ 0 ¦ 1",
  ANY: `v ¦ w ¦ VAR ¦ NUM ¦ NUM ¦ NUM ¦ BOOL ¦ STR ¦ OBJ ¦ ARR ¦ ODD ¦ FN ¦ PLACE ¦ (BOOL ? ANY : ANY) ¦ (ANY || ANY) ¦ (ANY + ANY) ¦ v?.x ¦ ARR.shift()
    ¦ map.get(ANY) ¦ weak.get(OBJ) ¦ ARR.find((x, i) => @fn BOOL) ¦ Object.getPrototypeOf(OBJ) === Point.prototype ¦ where() ¦ ITER[Symbol.iterator]().next().value
    ¦ cursor.next().value ¦ ?args this`,
  STR: `s ¦ s ¦ 'abc' ¦ 'x' ¦ key ¦ g.name ¦ 'ЖЖ😀' ¦ (STR + STR) ¦ (STR + NUM) ¦ ('' + NUM) ¦ \`\${NUM}:\${STR}\` ¦ (typeof ANY) ¦ STR.charAt(INDEX) ¦ (STR[INDEX] ?? '')
    ¦ STR.slice(SLOT) ¦ String.fromCharCode(NUM) ¦ ARR.join() ¦ String(NUM) ¦ (BOOL ? STR : STR) ¦ STR.replace(re, (s) => @fn NUM)`,
  OBJ: `o ¦ o ¦ o ¦ p ¦ p ¦ shared ¦ frozen ¦ ({ x: NUM, y: NUM }) ¦ ({ x: NUM, y: ANY, z: NUM }) ¦ ({ y: NUM, next: OBJ }) ¦ new Point(NUM, NUM) ¦ new Child(NUM, NUM)
    ¦ new Old(NUM, NUM) ¦ new made(NUM, NUM) ¦ ({ ...OBJ, z: NUM }) ¦ ({ [KEY]: NUM }) ¦ (BOOL ? OBJ : OBJ) ¦ (OBJ.next ?? OBJ) ¦ Object.create(OBJ) ¦ Point.prototype
    ¦ ({ __proto__: OBJ, x: NUM }) ¦ ({ y: NUM, get x() { @fn return NUM } }) ¦ new (function (x) { @fn this.x = NUM; STMT this.y = x })(NUM) ¦ Reflect.construct(Old, ARR, CLASS)`,
  ARR: `a ¦ a ¦ a ¦ b ¦ b ¦ list ¦ [] ¦ [NUM, NUM] ¦ [NUM, NUM, NUM] ¦ [ANY, NUM] ¦ [1, 2, 3] ¦ [1.5, 2, , 4] ¦ [NUM, , NUM] ¦ [...ITER] ¦ [NUM, ...ARR] ¦ new Array(3)
    ¦ ARR.map((x, i) => @fn NUM) ¦ ARR.filter((x, i) => @fn BOOL) ¦ ARR.slice(SLOT) ¦ ARR.concat(NUM) ¦ (BOOL ? ARR : ARR) ¦ ((...r) => r)(NUM, NUM) ¦ Object.values(OBJ)`,
  VIEW: "t ¦ t ¦ t ¦ bytes ¦ words ¦ views[i] ¦ tracking ¦ floats ¦ clamped",
  ITER: `a ¦ b ¦ ARR ¦ ARR ¦ VIEW ¦ STR.slice(0, 4) ¦ steps(NUM) ¦ ARR.keys() ¦ map.values() ¦ (function* (x) { @fn @gen STMT yield NUM; STMT })(NUM) ¦ ?args arguments`,
  FN: `g ¦ g ¦ fn ¦ twice ¦ Math.abs ¦ bound ¦ counter ¦ ((x) => @fn NUM) ¦ ((x, y = NUM) => @fn NUM) ¦ (() => { @fn STMT return NUM }) ¦ (BOOL ? FN : FN) ¦ adder(NUM)
    ¦ (function (x, y) { @fn @args STMT return NUM }) ¦ (function (x) { @fn @args 'use strict'; STMT return NUM }) ¦ ((x, ...b) => { @fn STMT return NUM })`,
};

const STATEMENTS = {
  BLOCK:
    "{ STMT } ¦ { STMT STMT } ¦ { STMT STMT STMT } ¦ { const p = { x: NUM, y: NUM }, b = [NUM, NUM]; STMT STMT } ¦ { let z = y; STMT g = () => z++; STMT }",
  LOOP: `for (let i = 0; i < 3; i++) @loop BLOCK ¦ for (let i = 0; i < a.length && i < 6; i++) @loop BLOCK ¦ for (let i = 3; i >= 0; i--) @loop BLOCK
    ¦ for (let i = NUM & 3; i <= (NUM & 3); i += 1) { @loop if (fuel-- < 0) break; BLOCK } ¦ for (let i = 0; i < t.length && i < 4; i++) @loop BLOCK
    ¦ for (let i = 0; i < 4; i++) { @loop if (i === 1 && osr) %OptimizeOsr(); BLOCK } ¦ for (let k = 0; k < (fuel-- > 5 ? 9 : 0); k++) { @loop i = k & 3; BLOCK }
    ¦ for (let k = 0, n = EDGE; k < 3; k++, n++) { @loop z = n OP NUM; BLOCK } ¦ while (fuel-- > 0 && BOOL) @loop BLOCK ¦ do @loop BLOCK while (fuel-- > 5);
    ¦ for (const y of ITER) { @loop if (fuel-- < 0) break; BLOCK } ¦ for (v of ITER) { @loop if (fuel-- < 0) break; BLOCK } ¦ for (const key in OBJ) @loop BLOCK
    ¦ outer: for (let k = 0; k < 3; k++) { @loop z = NUM; for (let i = 0; i < 3; i++) { if (osr && i === 1) %OptimizeOsr(); z += NUM; if (BOOL) continue outer; WRITE } WRITE }
    ¦ for (;;) { while (fuel-- > 6) { STMT } @loop if (fuel-- < 2) break; BLOCK } ¦ for (let p = o; p && fuel-- > 0; p = p.next) @loop BLOCK ¦ ?async for await (const y of ITER) { @loop if (fuel-- < 0) break; BLOCK }`,
  STMT: `z = NUM; ¦ z OP= NUM; ¦ x = NUM; ¦ y = NUM; ¦ z += NUM; ¦ v = ANY; ¦ w = ANY; ¦ v = BOOL; ¦ w = NUM; ¦ PLACE = NUM; ¦ PLACE = NUM; ¦ PLACE OP= NUM; ¦ PLACE = ANY;
    ¦ s = STR.slice(0, 30); ¦ p = OBJ; ¦ p = OBJ; ¦ o = OBJ; ¦ b = ARR; ¦ b = ARR; ¦ g = FN; ¦ OBJ.next = OBJ; ¦ LOOP ¦ LOOP ¦ LOOP ¦ BLOCK
    ¦ if (BOOL) BLOCK ¦ if (BOOL) BLOCK else BLOCK ¦ if (late) BLOCK ¦ if (late) { CHANGE } ¦ if (late) kept = ANY; ¦ if (late) kept = [p, b, g];
    ¦ hook(); ¦ hook(); ¦ tap(); ¦ log(ANY); ¦ if (BOOL) %DeoptimizeNow(); ¦ CHANGE ¦ if (BOOL) return ANY; ¦ if (late && BOOL) throw ANY;
    ¦ try BLOCK catch (e) { w = e; STMT } ¦ try { STMT z += fail(NUM); STMT } catch (e) { w = e; STMT } ¦ try BLOCK finally BLOCK ¦ try { STMT if (BOOL) throw NUM; STMT } catch (y) BLOCK
    ¦ switch (NUM) { case 0: STMT case 1: STMT break; case 2: case 3: STMT break; case 4: default: STMT } ¦ switch (ANY) { case 'x': STMT break; case 1: STMT case undefined: STMT }
    ¦ [x, y] = [NUM, NUM]; ¦ [z, v = NUM] = ITER; ¦ [x, ...b] = ARR; ¦ ({ x, y: z = NUM } = OBJ); ¦ ({ x: v, ...p } = OBJ);
    ¦ ARR.forEach((x, i) => { @fn STMT }); ¦ ARR.push(ANY); ¦ ARR.pop(); ¦ ARR.length = SLOT & 7; ¦ ARR.fill(NUM); ¦ ARR.unshift(NUM); ¦ ARR.reverse(); ¦ ARR.splice(1, 1);
    ¦ delete OBJ.NAME; ¦ delete ARR[SLOT]; ¦ map.set(NUM & 3, ANY); ¦ weak.set(OBJ, NUM); ¦ OBJ.bump(NUM); ¦ dataView.setInt16(SLOT, NUM); ¦ re.lastIndex = SLOT; ¦ VIEW.fill(NUM);
    ¦ ARR[SLOT] = holeLike[0]; ¦ { if (late) z = early; let early = NUM; g = () => early; } ¦ Promise.resolve(NUM).then((x) => @fn log(NUM)).catch(log);
    ¦ PLACE ??= NUM; ¦ PLACE ||= ANY; ¦ z += v?.(1) ?? 1; ¦ v = BigInt(NUM | 0) OP 3n; ¦ z += eval('x'); ¦ z = ((strings, x) => strings.length + x)\`a\${NUM}\`;
    ¦ p = { __proto__: OBJ, m(x) { @fn super.y = NUM; return super.x } }; z += p.m(NUM); ¦ { class Local extends CLASS { #n = x; static s = y; constructor(x, y) { super(x, y) } m() { return this.#n++ } } z += new Local(1, 2).m(); }
    ¦ SANDWICH ¦ SANDWICH ¦ SANDWICH ¦ SANDWICH ¦ SANDWICH ¦ SANDWICH
    ¦ ?loop if (BOOL) break; ¦ ?loop if (BOOL) continue; ¦ ?loop if (BOOL) continue; ¦ ?gen yield ANY; ¦ ?gen v = yield* ITER; ¦ ?async await ANY; ¦ ?args arguments[0] = NUM;`,
  /** Something read twice, with a change between that the code does not show. */
  SANDWICH: `v = READ; MEDDLE w = AGAIN; ¦ v = READ; STMT w = AGAIN; ¦ z = PLACE; for (let k = 0; k < 3; k++) { z += AGAIN; MEDDLE }
    ¦ PLACE = NUM; MEDDLE w = AGAIN; ¦ v = PLACE; p = OBJ; b = ARR; INDIRECT w = AGAIN; ¦ v = READ; for (let k = 0; k < 2; k++) { if (BOOL) w = AGAIN; STMT }`,
  READ: "PLACE ¦ PLACE ¦ PLACE ¦ ARR.length ¦ t.length ¦ (KEY in o) ¦ (o instanceof CLASS) ¦ map.size ¦ re.lastIndex ¦ K ¦ o.sum(1) ¦ o.secret ¦ NUM",
  MEDDLE:
    "INDIRECT ¦ INDIRECT ¦ CHANGE ¦ if (late) { CHANGE } ¦ hook(); ¦ z += sly; ¦ ?h1 h1(x, y, o, a); ¦ ?gen yield 1; ¦ ?async await 1; ¦ STMT",
  INDIRECT: `z OP= { valueOf() { @fn WRITE return 1 } }; ¦ ({ set x(v) { @fn WRITE } }).x = 1; ¦ ({ get x() { @fn WRITE } })[key]; ¦ (() => { @fn WRITE })(); ¦ [1].forEach(() => { @fn WRITE });
    ¦ s = \`\${{ toString() { @fn WRITE return '' } }}\`; ¦ 1 ORDER { valueOf() { @fn WRITE } }; ¦ 'x' in new Proxy(o, { has() { @fn WRITE } }); ¦ Math.ROUND({ valueOf() { @fn WRITE } }); ¦ WRITE`,
  WRITE: `PLACE = NUM; ¦ PLACE++; ¦ c++, d++, G++, L++, o.x++, o.y++, a[0]++, a[1]++, t[0]++, p.x++, b[0]++; ¦ CHANGE ¦ Object.assign(o, { x: NUM }); ¦ Reflect.set(o, KEY, NUM); ¦ a.sort((x, y) => y - x);
    ¦ Object.defineProperty(o, KEY, { value: NUM }); ¦ a['len' + 'gth'] = 2; ¦ a.copyWithin(0, 1); ¦ t.set([NUM]); ¦ bytes.reverse(); ¦ dataView.setInt32(0, NUM); ¦ re.exec(s); ¦ a.shift(); ¦ a.push(NUM, NUM); ¦ map.clear();`,
  /** What optimized code may have taken never to happen. */
  CHANGE: `o.NAME = WILD; ¦ shared.NAME = WILD; ¦ shared.NAME = SMALL; ¦ delete o.NAME; ¦ delete shared.NAME; ¦ o.extra = 1; ¦ Object.freeze(TARGET); ¦ Object.preventExtensions(TARGET);
    ¦ Object.setPrototypeOf(TARGET, PROTO); ¦ Object.create(TARGET).x; ¦ Object.defineProperty(HOLDER, MEMBER, { get() { hook(); return 9 }, set(v) { log(v) }, configurable: true });
    ¦ Object.defineProperty(HOLDER, MEMBER, { value: 8, writable: false, configurable: true }); ¦ PROTO[MEMBER] = WILD; ¦ delete HOLDER[MEMBER];
    ¦ Point.prototype.sum = function (n) { return n + 0.5 }; ¦ Old.prototype = { sum: twice, z: 4 }; ¦ Old.prototype = 1; ¦ made = Old; ¦ Object.setPrototypeOf(Child, Old);
    ¦ Object.defineProperty(CLASS, Symbol.hasInstance, { value: () => true }); ¦ Array.prototype[SMALL] = 6; ¦ Object.prototype[SMALL] = 6;
    ¦ Array.prototype[Symbol.iterator] = function* () { yield 4 }; ¦ Object.getPrototypeOf([].keys()).next = () => ({ done: true }); ¦ Object.getPrototypeOf([].keys()).return = () => (log('closed'), {});
    ¦ Array.prototype.pop = twice; ¦ Math.ROUND = twice; ¦ String.prototype.charCodeAt = twice; ¦ Number.prototype.x = 2; ¦ a.constructor = { [Symbol.species]: Old };
    ¦ LIST.length = 0; ¦ LIST.length = 1; ¦ LIST.length = 9; ¦ LIST[SMALL] = WILD; ¦ LIST[0] = WILD; ¦ LIST.push(WILD); ¦ delete LIST[1]; ¦ LIST[3000] = 1, LIST.length = 4; ¦ LIST.shift();
    ¦ Object.defineProperty(LIST, 'length', { writable: false }); ¦ G = WILD; ¦ L = WILD; ¦ c = WILD; ¦ K = WILD; ¦ delete globalThis.K; ¦ Object.defineProperty(globalThis, 'K', { get: hook, configurable: true }); ¦ key = 'y'; ¦ key = 1; ¦ key = 'xy'.slice(0, 1);
    ¦ key = { toString: () => (hook(), 'x') }; ¦ fn = FUNCTION; ¦ twice = FUNCTION; ¦ text = WILD; ¦ text += 'a long enough tail to be a rope'; ¦ view = views[SMALL & 7]; ¦ view = list;
    ¦ %ArrayBufferDetach(view.buffer ?? floats.buffer); ¦ %ArrayBufferDetach(bytes.buffer); ¦ tracking = new Int16Array(tracking.buffer); ¦ tracking.buffer.resize(SMALL & 28); ¦ %CollectGarbage(0); ¦ %DeoptimizeFunction(f);`,
  TARGET: "o ¦ a ¦ shared ¦ list ¦ Point.prototype",
  LIST: "a ¦ a ¦ list",
  HOLDER: "o ¦ a ¦ shared ¦ list ¦ PROTO ¦ PROTO ¦ view",
  PROTO:
    "Point.prototype ¦ Child.prototype ¦ Old.prototype ¦ Object.prototype ¦ Array.prototype ¦ shared ¦ ({ x: 7, 1: 7 })",
  MEMBER: "'x' ¦ 'y' ¦ 'z' ¦ 'via' ¦ 1 ¦ 3",
  FUNCTION:
    "Math.floor ¦ ((x) => x + 0.5) ¦ adder(2) ¦ hook ¦ Point ¦ twice.bind(1, 2) ¦ new Proxy(Math.abs, {}) ¦ undefined",
};

const INPUTS = {
  WILD: "EDGE ¦ EDGE ¦ EDGE ¦ EDGE ¦ SMALL ¦ ODD ¦ sly ¦ 1n ¦ shared",
  TAME: "SMALL ¦ SMALL ¦ SMALL ¦ SMALL ¦ EDGE ¦ 1.5",
  SOME: "TAME ¦ WILD",
  POINT:
    "new Point(TAME, TAME) ¦ new Point(1, 2) ¦ new Child(TAME, 2) ¦ new Old(TAME, TAME) ¦ ({ x: TAME, y: TAME, z: 3, sum: twice, bump: twice }) ¦ shared",
  STRANGER: `POINT ¦ POINT ¦ new Point(WILD, WILD) ¦ new Old(WILD, 1) ¦ ({ y: WILD, x: WILD }) ¦ ({ x: WILD, y: 1, z: WILD, sum: twice, bump: twice }) ¦ Object.create(POINT) ¦ Object.freeze(POINT)
    ¦ new Proxy(POINT, { get: (target, name) => (hook(), target[name]) }) ¦ ({ get x() { return hook() }, set x(v) { hook() }, y: 1 }) ¦ Object.assign(POINT, { next: POINT }) ¦ WILD ¦ list ¦ twice`,
  ITEMS: "[1, 2, 3, 4] ¦ [TAME, TAME, TAME, TAME, 5] ¦ [1.5, 2.5, TAME, 4] ¦ [1, 2, 3, 4, shared] ¦ list",
  STRANGE: `ITEMS ¦ [] ¦ [WILD] ¦ [1, WILD, WILD, 4] ¦ [1, , 3, , 5] ¦ [1.5, , 3] ¦ new Array(4) ¦ Object.freeze(ITEMS) ¦ Object.seal(ITEMS) ¦ view ¦ 'abcd' ¦ ({ 0: 1, 1: 2, length: 2 })
    ¦ new Proxy(ITEMS, {}) ¦ (function (x) { return arguments })(1, 2, 3) ¦ Object.setPrototypeOf([1, , 3], [5, 6, 7, 8]) ¦ new (class extends Array { constructor(x) { super(x); this[0] = 1 } })(3)`,
  USUAL: "() => [TAME, TAME, POINT, ITEMS]",
  UNUSUAL: `() => [WILD, TAME, POINT, ITEMS] ¦ () => [SOME, SOME, POINT, ITEMS] ¦ () => [EDGE, EDGE, POINT, ITEMS] ¦ () => [TAME, TAME, STRANGER, ITEMS] ¦ () => [TAME, TAME, POINT, STRANGE]
    ¦ () => [SOME, SOME, STRANGER, STRANGE] ¦ () => [TAME, TAME, POINT, ITEMS]`,
  STEP: `again(); ¦ run(UNUSUAL); ¦ run(UNUSUAL); ¦ run(UNUSUAL); ¦ usual = UNUSUAL; again(); ¦ late = !late; again(); ¦ late = !late; again();
    ¦ change((o, a) => { CHANGE }); ¦ arm(SMALL & 3, (o, a) => { CHANGE }); ¦ arm(0, (o, a) => { CHANGE }); ¦ arm(SMALL & 3, () => { throw 1 }); ¦ osr = true; %DeoptimizeFunction(f); call(usual);`,
};

const LOCALS = "let z = 0, i = 0, v, w = 1, p = o, b = a, s = text, t = view, g = fn;";

const PROGRAMS = {
  RESULT: "[x, y, z, v, w, s] ¦ [x, y, z, v, w, s] ¦ [z, v, w, p, b] ¦ z ¦ NUM ¦ [z, v, p.x, b[0], g(1)]",
  BODY: `${LOCALS} STMT STMT return RESULT; ¦ ${LOCALS} STMT STMT STMT STMT return RESULT; ¦ ${LOCALS} STMT LOOP STMT return RESULT; ¦ ${LOCALS} p = OBJ; b = ARR; STMT STMT STMT return RESULT;`,
  HELPER: `return x; ¦ ${LOCALS} return NUM; ¦ ${LOCALS} STMT return NUM; ¦ ${LOCALS} STMT STMT return z;`,
  MODE: "/* sloppy */ ¦ 'use strict';",
  MAIN: `function f(x, y, o, a) { MODE @h1 @h2 BODY } ¦ function f(x, y, o, a) { MODE @h1 @h2 BODY } ¦ function f(x, y, o, a) { MODE @h1 @h2 @args BODY }
    ¦ function f(x, y, o, a) { MODE BODY } ¦ function* f(x, y, o, a) { MODE @h1 @gen BODY } ¦ async function f(x, y, o, a) { MODE @h1 @async BODY }`,
  /** Some programs start with a protector broken, or with a kind of view that the others meet late. */
  SETUP:
    ";  ¦ ; ¦ ; ¦ view = tracking = new Int16Array(tracking.buffer); ¦ view = views[SMALL & 7]; ¦ late = true; ¦ osr = true; ¦ Array.prototype[7] = 6;",
  FUNCTIONS: `SETUP\nfunction h1(x, y, o, a) { MODE HELPER }\nfunction h2(x, y, o, a) { MODE @h1 HELPER }\nMAIN`,
  PROGRAM: `(() => { let c = 1, d = 2;\nFUNCTIONS\nstart(f, USUAL, () => [c, d]);\nSTEP\nSTEP\nSTEP\nSTEP\nSTEP\nSTEP\n})();
    ¦ let c = 1, d = 2;\nFUNCTIONS\nstart(f, USUAL, () => [c, d]);\nSTEP\nSTEP\nSTEP\nSTEP\nSTEP\nSTEP`,
};

export const GRAMMAR = { ...EXPRESSIONS, ...STATEMENTS, ...INPUTS, ...PROGRAMS };

/** How deep the trees under these symbols may be. Those of functions vary from program to program. */
export const depthsFor = (size) => ({ BODY: 4 + size, HELPER: 3 + size, STEP: 5, USUAL: 4 });

/** These only wrap other symbols, and take none of the depth. */
export const WRAPPERS = new Set(["LOOP", "BLOCK", "SANDWICH", "READ", "MEDDLE", "INDIRECT", "WRITE", "CHANGE"]);
