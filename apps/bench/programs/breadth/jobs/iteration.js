{
  const { job, list, numbers, repeat } = breadth;

  job(
    "for-of-entries",
    20000,
    (size, values = numbers(size)) =>
      () =>
        repeat(5, () => {
          let total = 0;
          for (const value of values) total += value & 3;
          for (const [index, value] of values.entries()) total += (index ^ value) & 3;
          return total;
        }),
  );

  job("custom-iterator", 100000, (size) => {
    class Range {
      constructor(end) {
        this.end = end;
      }
      [Symbol.iterator]() {
        let at = 0;
        return { next: () => (at < this.end ? { value: at++, done: false } : { value: undefined, done: true }) };
      }
    }
    return () => {
      let total = 0;
      for (const value of new Range(size)) total += value;
      return total + [...new Range(size >> 2)].length;
    };
  });

  job("generators", 70000, (size) => {
    function* count(end) {
      for (let at = 0; at < end; at++) yield at;
    }
    function* map(source, change) {
      for (const value of source) yield change(value);
    }
    function* filter(source, test) {
      for (const value of source) if (test(value)) yield value;
    }
    return () =>
      Array.from(
        filter(
          map(count(size), (x) => x * 3),
          (x) => x % 2,
        ),
      ).length;
  });

  job("generator-delegation", 30, (size) => {
    const build = (depth) => ({ depth, children: depth ? list(3, () => build(depth - 1)) : [] });
    function* walk(node) {
      yield node.depth;
      for (const child of node.children) yield* walk(child);
    }
    const tree = build(6);
    return () => repeat(size, () => [...walk(tree)].length);
  });

  job(
    "iterator-helpers",
    100000,
    (size, values = numbers(size)) =>
      () =>
        values
          .values()
          .drop(1)
          .map((value) => value + 1)
          .filter((value) => value & 1)
          .take(size)
          .toArray().length,
    () => "Iterator" in globalThis,
  );

  job("await-loop", 30000, (size) => async () => {
    const load = async (id) => ({ id });
    const handle = async (id) => (await load(id)).id + (await 1);
    let total = 0;
    for (let id = 0; id < size; id++) total += await handle(id);
    return total;
  });

  job("promise-chains", 15000, (size) => () => {
    let chain = Promise.resolve(0);
    for (let index = 0; index < size; index++) {
      chain = chain
        .then((total) => new Promise((resolve, reject) => (index % 8 ? resolve(total + 1) : reject(total))))
        .catch((total) => total + 2);
    }
    return chain.finally(() => {});
  });

  job("promise-combinators", 1000, (size) => async () => {
    const double = async (value) => value * 2;
    const inputs = list(10);
    let total = 0;
    for (let round = 0; round < size; round++) {
      total += (await Promise.all(inputs.map(double))).length + (await Promise.allSettled(inputs.map(double))).length;
      total += (await Promise.race([double(1), double(2)])) + (await Promise.any([Promise.reject(0), double(3)]));
    }
    return total;
  });

  job("async-generators", 15000, (size) => async () => {
    async function* pages(count) {
      for (let page = 0; page < count; page++) yield await Promise.resolve([page, page + 1]);
    }
    let total = 0;
    for await (const page of pages(size)) for await (const item of page) total += item;
    return total;
  });
}
