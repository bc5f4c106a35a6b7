// What the jobs share: seeded data, and the clock. A job takes a size, makes its input, and gives the function to time.
globalThis.breadth = (() => {
  const WORDS = "amber birch café delta ember fjord grove harbor iris juniper kelp lumen moss naive onyx pine".split(
    " ",
  );
  const jobs = new Map();
  let seed = 1;

  function below(limit) {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  }
  const list = (length, make = (index) => index) => Array.from({ length }, (_unused, index) => make(index));
  const word = () => WORDS[below(WORDS.length)];
  const sentence = (length) => list(length, word).join(" ");
  const numbers = (length) => list(length, () => below(1_000_000));
  const names = (length) => list(length, () => `${word()}-${below(length)}`);
  const user = (id) => ({
    id,
    name: sentence(2),
    age: 18 + below(60),
    active: below(3) > 0,
    score: below(100_000) / 100,
    address: { city: word(), zip: String(10_000 + below(80_000)) },
    tags: list(below(4), word),
  });
  const users = (length) => list(length, user);
  const logLine = (index) =>
    `10.0.${below(256)}.${below(256)} - [2024-0${1 + below(9)}-1${below(10)}T08:30:00Z] "GET /${word()}/${index}?q=${word()} HTTP/1.1" ${200 + 100 * below(4)} ${below(9000)}`;

  function repeat(times, action) {
    let total = 0;
    for (let round = 0; round < times; round++) total += action(round);
    return total;
  }

  /** `needs` says whether the engine has the built-ins that the job uses. */
  const job = (name, size, prepare, needs = () => true) => jobs.set(name, { size, prepare, needs });

  /** Prints the milliseconds and the result of one run at a multiple of the usual size. */
  async function time(name, scale) {
    const { size, prepare, needs } = jobs.get(name);
    if (!needs()) return;
    const run = prepare(size * scale);
    const start = performance.now();
    const result = await run();
    console.log(`${performance.now() - start} ${JSON.stringify(result)}`);
  }

  return { below, job, jobs, list, logLine, names, numbers, repeat, sentence, time, user, users, word };
})();
