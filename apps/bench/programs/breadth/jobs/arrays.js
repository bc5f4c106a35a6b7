{
  const { job, list, names, numbers, repeat, users } = breadth;

  job("push-pop", 300000, (size) => () => {
    const stack = [];
    for (let index = 0; index < size; index++) stack.push(index & 255);
    let total = 0;
    while (stack.length > 0) total += stack.pop();
    return total;
  });

  job("queue", 5000, (size) => () => {
    const queue = list(500);
    for (let index = 0; index < size * 10; index++) queue.push(queue.shift() + 1);
    for (let index = 0; index < size; index++) queue.unshift(queue.pop());
    return queue[0];
  });

  job(
    "map-filter-reduce",
    10000,
    (size, rows = users(size)) =>
      () =>
        repeat(10, (round) =>
          rows
            .filter((row) => row.active && row.age > 20 + round)
            .map((row) => row.score * 2)
            .reduce((total, score) => total + score, 0),
        ),
  );

  job(
    "find-some-every",
    10000,
    (size, rows = users(size)) =>
      () =>
        repeat(10, (round) => {
          const last = rows.findLast((row) => row.id === round);
          const index = rows.findIndex(({ id }) => id === size - 1);
          return last.age + index + rows.some((row) => row.age > 99) + rows.every((row) => row.name.length > 0);
        }),
  );

  job(
    "for-each",
    30000,
    (size, values = numbers(size)) =>
      () =>
        repeat(10, () => {
          let total = 0;
          values.forEach((value, index) => {
            total += value % (index + 1);
          });
          return total;
        }),
  );

  job(
    "slice-concat-splice",
    20000,
    (size, rows = users(30)) =>
      () =>
        repeat(size, (round) => {
          const page = rows.slice(round % 10, 20).concat(rows.slice(-3), [rows[0]]);
          page.splice(2, 3, ...page.splice(0, 1));
          return page.reverse().length + page.at(-1).id;
        }),
  );

  job(
    "index-of-includes",
    3000,
    (size, keys = names(300), values = numbers(300)) =>
      () =>
        repeat(
          size,
          (round) => keys.indexOf(keys[round % 300]) + values.includes(round) + values.lastIndexOf(values[7]),
        ),
  );

  job(
    "flat-map",
    10000,
    (size, rows = users(size)) =>
      () =>
        repeat(
          5,
          () => rows.flatMap((row) => row.tags).length + rows.map(({ id, tags }) => [id, [tags]]).flat(2).length,
        ),
  );

  job(
    "array-from-fill",
    1000,
    (size) => () =>
      repeat(size, (round) => {
        const grid = Array.from({ length: 16 }, () => new Array(16).fill(round));
        return Array.from(grid, (row) => row[3]).length + Array.of(1, 2, round).copyWithin(0, 1)[1];
      }),
  );

  job(
    "change-by-copy",
    10000,
    (size, values = numbers(12)) =>
      () =>
        repeat(
          size,
          (round) =>
            values
              .with(3, round)
              .toReversed()
              .toSpliced(1, 2)
              .toSorted((a, b) => a - b)[0],
        ),
  );

  job(
    "sort-numbers",
    30000,
    (size, values = numbers(size)) =>
      () =>
        values.sort((a, b) => a - b)[size >> 1],
  );

  job(
    "sort-records",
    15000,
    (size, rows = users(size)) =>
      () =>
        rows.sort((a, b) => b.age - a.age || (a.name < b.name ? -1 : a.name > b.name ? 1 : a.id - b.id))[7].id,
  );

  job(
    "sort-strings",
    40000,
    (size, keys = names(size)) =>
      () =>
        keys.sort().length,
  );

  job(
    "sort-locale",
    5000,
    (size, keys = list(size, (index) => `item ${(index * 7919) % size}`)) =>
      () =>
        keys.sort((a, b) => a.localeCompare(b))[size >> 1],
  );

  job("matrix", 20, (size) => {
    const matrix = list(30, (row) => list(30, (column) => (row + 1) / (column + 2)));
    const multiply = (left, right) =>
      left.map((row) => right[0].map((_, column) => row.reduce((sum, x, k) => sum + x * right[k][column], 0)));
    return () => Math.round(repeat(size, () => multiply(matrix, matrix)[3][4]));
  });

  job(
    "edit-distance",
    500,
    (size, keys = names(size + 1).map((key) => key.repeat(2))) =>
      () =>
        repeat(size, (round) => {
          const [a, b] = [keys[round], keys[round + 1]];
          let previous = list(b.length + 1);
          for (let i = 1; i <= a.length; i++) {
            const row = [i];
            for (let j = 1; j <= b.length; j++) {
              row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
            }
            previous = row;
          }
          return previous[b.length];
        }),
  );
}
