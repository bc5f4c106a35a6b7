{
  const { job, list, names, repeat, users } = breadth;

  job(
    "object-spread",
    30000,
    (size, rows = users(100)) =>
      () =>
        repeat(size, (round) => {
          const row = rows[round % 100];
          return { ...row, age: row.age + 1, address: { ...row.address, floor: round } }.age;
        }),
  );

  job(
    "object-rest",
    25000,
    (size, rows = users(100)) =>
      () =>
        repeat(size, (round) => {
          const {
            id,
            address: { zip },
            missing = 4,
            ...rest
          } = rows[round % 100];
          return id + zip.length + missing + rest.age;
        }),
  );

  job(
    "object-assign",
    30000,
    (size, defaults = { retries: 3, delay: 100, verbose: false, mode: "fast" }) =>
      () =>
        repeat(size, (round) => Object.assign({}, defaults, { delay: round }, round % 2 ? { extra: 1 } : null).delay),
  );

  job(
    "object-entries",
    6000,
    (size, rows = users(100)) =>
      () =>
        repeat(size, (round) => {
          const entries = Object.entries(rows[round % 100]).filter(([, value]) => typeof value !== "object");
          const picked = Object.fromEntries(entries);
          return Object.keys(picked).length + Object.values(picked).length;
        }),
  );

  job(
    "for-in",
    25000,
    (size, rows = users(100)) =>
      () =>
        repeat(size, (round) => {
          const row = rows[round % 100];
          let count = 0;
          for (const key in row) if (Object.hasOwn(row, key) && row[key]) count += key.length;
          return count;
        }),
  );

  job("object-as-table", 40000, (size, keys = names(size)) => () => {
    const table = {};
    for (const key of keys) table[key] = (table[key] || 0) + 1;
    for (const key of keys) if (key in table && table[key] > 1) delete table[key];
    return Object.keys(table).length;
  });

  job("index-by-id", 40000, (size) => () => {
    const byId = {};
    for (let index = 0; index < size; index++) byId[(index * 7919) % 10_000_019] = index;
    return Object.keys(byId).reduce((total, id) => total + byId[id], 0);
  });

  job("deep-clone-equal", 2500, (size, rows = users(size)) => {
    const clone = (value) => {
      if (Array.isArray(value)) return value.map(clone);
      if (value === null || typeof value !== "object") return value;
      const copy = {};
      for (const key of Object.keys(value)) copy[key] = clone(value[key]);
      return copy;
    };
    const equal = (a, b) =>
      typeof a === "object" ? Object.keys(a).every((key) => equal(a[key], b[key])) : Object.is(a, b);
    return () => equal(rows, clone(rows));
  });

  job(
    "descriptors-freeze",
    12000,
    (size) => () =>
      repeat(size, (round) => {
        const target = Object.create({ inherited: 1 });
        Object.defineProperty(target, "id", { value: round, enumerable: true });
        Object.defineProperties(target, { double: { get: () => round * 2 } });
        Object.freeze(target);
        const { value } = Object.getOwnPropertyDescriptor(target, "id");
        return value + target.double + Object.isFrozen(target) + Object.getOwnPropertyNames(target).length;
      }),
  );

  job("reducer", 15000, (size) => {
    const reduce = (state, { type, payload }) => {
      switch (type) {
        case "add":
          return { ...state, items: [...state.items.slice(-20), payload] };
        case "toggle":
          return { ...state, flags: { ...state.flags, [payload.key]: !state.flags[payload.key] } };
        default:
          return { ...state, count: state.count + (payload?.by ?? 1) };
      }
    };
    const types = ["add", "toggle", "count"];
    const actions = list(size, (index) => ({ type: types[index % 3], payload: { key: `key${index % 8}` } }));
    return () => actions.reduce(reduce, { items: [], flags: {}, count: 0 }).count;
  });

  job("proxy", 25000, (size) => () => {
    let reads = 0;
    const handler = {
      get(target, key, receiver) {
        reads++;
        return Reflect.get(target, key, receiver);
      },
      set: (target, key, value, receiver) => Reflect.set(target, key, value, receiver),
      has: (target, key) => Reflect.has(target, key),
    };
    const state = new Proxy({ count: 0, step: 2 }, handler);
    for (let index = 0; index < size; index++) if ("step" in state) state.count += state.step;
    return state.count + reads;
  });

  job("proxy-keys-apply", 10000, (size) => () => {
    const view = new Proxy({ a: 1, b: 2, _c: 3 }, { ownKeys: (target) => Reflect.ownKeys(target).slice(0, 2) });
    const traced = new Proxy((a, b) => a + b, { apply: (target, self, values) => Reflect.apply(target, self, values) });
    return repeat(size, (round) => traced(round, Object.keys(view).length));
  });

  job(
    "symbols",
    30000,
    (size, tag = Symbol("tag")) =>
      () =>
        repeat(size, (round) => {
          const money = { [tag]: round, [Symbol.for("unit")]: 2, [Symbol.toPrimitive]: () => round };
          return money * money[Symbol.for("unit")] + Object.getOwnPropertySymbols(money).length;
        }),
  );

  job(
    "json-parse",
    6000,
    (size, text = JSON.stringify(users(size))) =>
      () =>
        repeat(3, () => JSON.parse(text).length),
  );

  job(
    "json-stringify",
    5000,
    (size, rows = users(size)) =>
      () =>
        JSON.stringify(rows).length + JSON.stringify(rows, null, 2).length,
  );

  job(
    "json-messages",
    7000,
    (size, rows = users(50)) =>
      () =>
        repeat(size, (round) => JSON.parse(JSON.stringify({ round, user: rows[round % 50] })).user.age),
  );

  job("json-reviver", 3000, (size, rows = users(size)) => () => {
    const text = JSON.stringify(rows, (key, value) => (key === "score" ? Math.round(value) : value));
    return JSON.parse(text, (key, value) => (key === "zip" ? Number(value) : value))[7];
  });
}
