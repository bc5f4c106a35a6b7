// Lists calls of every built-in, and uses of every operator, on large receivers and arguments. `prepare` makes one ready, and `attempt` makes it.
(() => {
  const SIZE = 100_000;
  const range = (each) => Array.from({ length: SIZE }, (_, index) => each(index));
  const flat = (text) => (text.charCodeAt(9) ? text : "");
  const chain = () => range(() => 0).reduce((parent) => Object.create(parent), {});
  const makers = {
    letters: () => flat("a".repeat(20 * SIZE)),
    nearLetters: () => flat(`${"a".repeat(20 * SIZE - 1)}b`),
    twin: () => flat("a".repeat(20 * SIZE)),
    spaces: () => flat(" ".repeat(4 * SIZE)),
    digits: () => flat("1".repeat(3 * SIZE)),
    wide: () => flat("\u0130\u03a3\ud83d\ude00".repeat(SIZE / 2)),
    integers: () => range((index) => (index * 7919) % SIZE),
    doubles: () => range((index) => index + 0.5),
    objects: () => range(() => []),
    holes: () => new Array(SIZE),
    sparse: () => Object.fromEntries(range((index) => [index * 5000, 0])),
    dictionary: () => Object.fromEntries(range((index) => [`k${index}`, index])),
    chain,
    map: () => new Map(range((index) => [index, index])),
    set: () => new Set(range((index) => index)),
    bytes: () => new Uint8Array(20 * SIZE),
    floats: () => Float64Array.from(range((index) => (index * 7919) % SIZE)),
    buffer: () => new ArrayBuffer(4 * SIZE, { maxByteLength: 8 * SIZE }),
    bigint: () => (1n << 1_000_000n) - 1n,
    pattern: () => /b|\s$/g,
    count: () => SIZE,
    zero: () => 0,
    callback: () => Number.isNaN,
  };
  /** What may leave its operands small, or frozen. */
  const CHANGES = / = |delete|freeze|seal|prevent|clear|splice|transfer|resize|fill|assign|Within|PrototypeOf/;
  const TEXTS = ["letters", "spaces", "digits", "wide"];
  const receivers = new Map([
    [String.prototype, TEXTS],
    [Array.prototype, ["integers", "doubles", "objects", "holes", "letters"]],
    [Object.getPrototypeOf(Uint8Array.prototype), ["bytes", "floats"]],
    [Uint8Array.prototype, ["bytes"]],
    [Object.prototype, ["dictionary", "chain"]],
    [Map.prototype, ["map"]],
    [Set.prototype, ["set"]],
    [ArrayBuffer.prototype, ["buffer"]],
    [BigInt.prototype, ["bigint"]],
    [RegExp.prototype, ["pattern"]],
    [Function.prototype, ["callback"]],
    [Number.prototype, ["count"]],
  ]);

  const OPERATORS = "+ - * / % ** & | << >> < <= == === in instanceof".split(" ");
  const STATEMENTS = [
    ...OPERATORS.map((operator) => `a ${operator} b`),
    ...["-a", "~a", "a++", "!a", "typeof a", "a.x", "a[b]", "a[b] = 0", "a.x = 0", "delete a[b]", "a.length = b"],
    ...[
      "({ [a]: b })",
      "({ ...a })",
      "[...a]",
      "({ __proto__: a })",
      "const { [b]: _, ...rest } = a",
      "const [_, ...rest] = a",
    ],
    ...["for (const _ in a) break", "for (const _ of a) break", "switch (a) { case b: }", "with (a) x", "throw a"],
    ...["(() => {})(...a)", "({ [a]() {} })", "(class extends Object { static [a] = b })", "Object.create(a)[b] = 0"],
  ];
  const calls = [];
  for (const name of STATEMENTS) {
    const callee = new Function("a", "b", name);
    const seconds = /\bb\b/.test(name)
      ? ["twin", "nearLetters", "digits", "bigint", "chain", "count", "zero"]
      : ["zero"];
    for (const first of Object.keys(makers))
      for (const second of seconds) calls.push({ name, callee, parts: ["holder", first, second] });
  }
  const seen = new Set();
  const holders = [["globalThis", globalThis]];
  for (const [path, holder] of holders) {
    for (const key of [...Reflect.ownKeys(holder), "__proto__"]) {
      const { value = Object.getPrototypeOf(holder) } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
      if (Object(value) !== value || value === globalThis || seen.has(value)) continue;
      seen.add(value);
      const name = `${path}.${String(key)}`.replace("globalThis.", "");
      holders.push([name, value]);
      if (typeof value !== "function") continue;
      for (const receiver of receivers.get(holder) ?? ["holder", ...(value.prototype ? ["new"] : [])]) {
        for (const first of Object.keys(makers)) {
          const seconds = value.length > 1 ? ["zero", "count", "nearLetters", "dictionary"] : ["zero"];
          for (const second of seconds) calls.push({ name, callee: value, holder, parts: [receiver, first, second] });
        }
      }
    }
  }

  const made = {};
  let last;
  let attempt;
  return {
    names: calls.map(({ name, parts }) => `${name}(${parts.join(", ")})`),
    prepare(index, afresh) {
      const { name, callee, holder, parts } = calls[index];
      if (afresh) for (const part of parts) made[part] = undefined;
      else if (last && last.name !== name && CHANGES.test(last.name)) for (const part in makers) made[part] = undefined;
      last = calls[index];
      for (const part of parts) made[part] ??= makers[part]?.();
      const [receiver, ...values] = parts.map((part) => made[part] ?? holder);
      attempt = parts[0] === "new" ? () => new callee(...values) : () => Reflect.apply(callee, receiver, values);
    },
    attempt() {
      try {
        attempt();
      } catch {}
    },
  };
})();
