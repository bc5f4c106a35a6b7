// Prints the milliseconds that one job takes. Every job ends by calling `done`, after COUNT callbacks.
const COUNT = 1_000_000;

function inBatches(schedule, size, done) {
  let left = COUNT;
  function fill() {
    for (let index = 0; index < size; index++) schedule(step, index);
  }
  function step() {
    if (--left === 0) done();
    else if (left % size === 0) fill();
  }
  fill();
}

const jobs = {
  timers: (done) => inBatches((step, index) => setTimeout(step, index % 3), 50_000, done),
  "timers-cleared"(done) {
    for (let index = 0; index < COUNT; index++) clearTimeout(setTimeout(done, 1000 + (index % 100)));
    done();
  },
  immediates: (done) => inBatches((step) => setImmediate(step), 1000, done),
  "immediates-chained": (done) => inBatches((step) => setImmediate(step), 1, done),
  ticks: (done) => inBatches((step) => process.nextTick(step), 1000, done),
};

const start = performance.now();
jobs[process.argv[2]](() => console.log(performance.now() - start));
