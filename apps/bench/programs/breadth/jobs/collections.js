{
  const { below, job, list, names, numbers, repeat, users } = breadth;

  job("map-count", 100000, (size, keys = names(size)) => () => {
    const counts = new Map();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.size;
  });

  job(
    "map-iterate",
    10000,
    (size, map = new Map(numbers(size).map((key) => [key, key % 7]))) =>
      () =>
        repeat(5, () => {
          let total = 0;
          for (const [key, value] of new Map(map)) total += key % (value + 1);
          map.forEach((value) => {
            total += value;
          });
          return total + [...map.keys()].length;
        }),
  );

  job("lru-cache", 60000, (size, keys = list(size, () => below(800))) => () => {
    const cache = new Map();
    let hits = 0;
    for (const key of keys) {
      if (cache.delete(key)) hits++;
      else if (cache.size >= 500) cache.delete(cache.keys().next().value);
      cache.set(key, { key });
    }
    return hits;
  });

  job("set-unique", 50000, (size, keys = names(size), values = numbers(size)) => () => {
    const seen = new Set(values);
    return [...new Set(keys)].length + values.filter((value) => seen.has(value + 1)).length;
  });

  job(
    "set-algebra",
    30000,
    (size, left = new Set(list(size)), right = new Set(list(size, (index) => index * 2))) =>
      () =>
        left.union(right).size + left.intersection(right).size + left.difference(right).size + left.isSubsetOf(right),
    () => "union" in Set.prototype,
  );

  job(
    "group-by",
    15000,
    (size, rows = users(size)) =>
      () =>
        repeat(
          5,
          () => Object.groupBy(rows, (row) => row.address.city).moss.length + Map.groupBy(rows, (row) => row.age).size,
        ),
    () => "groupBy" in Map,
  );

  job("weak-collections", 30000, (size, rows = list(size, (id) => ({ id }))) => () => {
    const [extras, visited] = [new WeakMap(), new WeakSet()];
    for (const row of rows) extras.set(row, { weight: row.id % 5 });
    for (const row of rows) if (row.id % 2) visited.add(row);
    return rows.reduce((total, row) => total + extras.get(row).weight + visited.has(new WeakRef(row).deref()), 0);
  });

  job("graph-search", 20000, (size) => {
    const edges = new Map(list(size, (node) => [node, list(4, () => below(size))]));
    return () => {
      const distances = new Map([[0, 0]]);
      const queue = [0];
      for (const node of queue) {
        for (const next of edges.get(node)) {
          if (distances.has(next)) continue;
          distances.set(next, distances.get(node) + 1);
          queue.push(next);
        }
      }
      return distances.size;
    };
  });
}
