/** Prints a job's checksum, and the milliseconds that one run of it takes after a warm-up. */
globalThis.timeJob = (name, size, period) => {
  const run = jobs[name](size);
  const checksum = run();
  let each = 0;
  for (let round = 0; round < 2; round++) {
    const start = Date.now();
    let runs = 0;
    for (let batch = 1; Date.now() - start < period; batch += batch >> 1 || 1) {
      for (let index = 0; index < batch; index++) run();
      runs += batch;
    }
    each = (Date.now() - start) / runs;
  }
  console.log(`${name} ${size} ${checksum} ${each}`);
};
