// Keeps `liveObjects` small objects in rows, replaces them at random, and times the gaps between batches of work.
const ROW = 1000;
const BATCH = 200;
const now = typeof performance === "undefined" ? Date.now : () => performance.now();

class Entry {
  constructor(key, stamp) {
    this.key = key;
    this.stamp = stamp;
  }
}

function measurePauses(liveObjects, replacements) {
  const rows = [];
  for (let start = 0; start < liveObjects; start += ROW) {
    const row = [];
    for (let column = 0; column < ROW; column++) row.push(new Entry(start + column, 0));
    rows.push(row);
  }

  let seed = 1;
  let wrongKeys = 0;
  function replaceBatch(stamp) {
    for (let count = 0; count < BATCH; count++) {
      seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
      const key = (seed >>> 2) % liveObjects;
      const row = rows[(key / ROW) | 0];
      if (row[key % ROW].key !== key) wrongKeys++;
      row[key % ROW] = new Entry(key, stamp);
    }
  }

  const stalls = [];
  const start = now();
  for (let done = 0, last = start; done < replacements; done += BATCH) {
    replaceBatch(done);
    const time = now();
    // A clock that counts whole milliseconds ticks by one without any stall.
    if (time - last > 1) stalls.push(time - last);
    last = time;
  }
  if (wrongKeys > 0) throw new Error(`${wrongKeys} objects were corrupt`);
  console.log(JSON.stringify({ milliseconds: now() - start, stalls }));
}

globalThis.measurePauses = measurePauses;
