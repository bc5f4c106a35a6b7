// Follows Octane's own files in one script. A program that finds a wrong result throws, so "ok" means that it passed.
globalThis.octaneDriver = (() => {
  const WARM_UP_MS = 700;
  const MEASURE_MS = 700;

  function forEachPart(action) {
    const parts = BenchmarkSuite.suites[0].benchmarks;
    BenchmarkSuite.ResetRNG();
    for (let index = 0; index < parts.length; index++) {
      parts[index].Setup();
      action(parts[index]);
      parts[index].TearDown();
    }
    console.log("ok");
  }

  function millisecondsPerIteration(part, duration, leastIterations) {
    const start = Date.now();
    let iterations = 0;
    let elapsed = 0;
    while (elapsed < duration || iterations < leastIterations) {
      part.run();
      iterations++;
      elapsed = Date.now() - start;
    }
    return elapsed / iterations;
  }

  return {
    check(iterations) {
      forEachPart((part) => millisecondsPerIteration(part, 0, iterations));
    },
    time(leastIterations) {
      forEachPart((part) => {
        millisecondsPerIteration(part, WARM_UP_MS, leastIterations);
        console.log(`${part.name}: ${millisecondsPerIteration(part, MEASURE_MS, 1)} ms`);
      });
    },
  };
})();
