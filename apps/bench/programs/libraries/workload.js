// What the drivers share: seeded data, and a digest of everything that a library returns.
globalThis.workload = (() => {
  const WORDS = "amber birch café delta ember fjord grove harbor iris juniper kelp lumen moss naïve onyx pine".split(
    " ",
  );
  let seed = 1;

  function below(limit) {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  }

  const list = (length, make) => Array.from({ length }, (_unused, index) => make(index));
  const word = () => WORDS[below(WORDS.length)];
  const sentence = (length) => list(length, word).join(" ");

  const order = (id) => ({
    id,
    customer: { name: sentence(2), region: word(), address: { street: sentence(3), number: below(900) } },
    paid: below(3) > 0,
    note: below(4) ? sentence(5 + below(25)) : null,
    tags: list(below(5), word),
    items: list(1 + below(4), () => ({ product: word(), count: 1 + below(9), price: below(20000) / 100 })),
  });

  /** Prints one digest for the results of `rounds` calls of `produce`. */
  function step(name, rounds, produce) {
    let hash = 0;
    let length = 0;
    for (let round = 0; round < rounds; round++) {
      const result = produce(round);
      const text = typeof result === "string" ? result : JSON.stringify(result);
      for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
      length += text.length;
    }
    console.log(`${name} ${length} ${hash >>> 0}`);
  }

  return { below, list, word, sentence, order, step };
})();
