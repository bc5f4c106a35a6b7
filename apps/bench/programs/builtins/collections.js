// Everyday jobs on arrays, collections, iterators and typed arrays. Each takes a size and gives a checksum.

const range = (size) => Array.from({ length: size }, (_, index) => index);
const shuffled = (size) => range(size).map((index) => (index * 7919 + 13) % 100003);
const words = (size) => shuffled(size).map((number) => `word${number}`);
const records = (size) => shuffled(size).map((id, index) => ({ id, group: index % 16 }));

function sum(iterable) {
  let total = 0;
  for (const value of iterable) total += value;
  return total;
}

globalThis.jobs = {
  "push-pop": (size) => () => {
    const stack = [];
    for (let index = 0; index < size; index++) stack.push(index);
    let total = 0;
    while (stack.length > 0) total += stack.pop();
    return total;
  },
  queue: (size) => () => {
    const queue = [];
    for (let index = 0; index < size; index++) queue.push(index);
    for (let index = 0; index < size; index++) queue.push(queue.shift());
    return queue.length;
  },
  "new-fill": (size) => () => new Array(size).fill(1).length,
  "slice-concat":
    (size, list = records(size)) =>
    () =>
      list.slice(1).concat(list, [1]).length,
  splice:
    (size, list = range(size)) =>
    () =>
      list.splice(size >> 1, 0, ...list.splice(1, 2)).length,
  spread:
    (size, list = range(size)) =>
    () =>
      [...list, ...list].length,
  "index-of":
    (size, list = words(size)) =>
    () =>
      list.indexOf("word") + list.includes(null),
  join:
    (size, list = words(size)) =>
    () =>
      list.join(", ").length,
  "join-numbers":
    (size, list = shuffled(size)) =>
    () =>
      list.join().length,
  "for-each":
    (size, list = range(size)) =>
    () => {
      let total = 0;
      list.forEach((value) => {
        total += value;
      });
      return total;
    },
  "map-filter-reduce":
    (size, list = range(size)) =>
    () =>
      list
        .map((value) => value * 2)
        .filter((value) => value % 3 === 0)
        .reduce((total, value) => total + value, 0),
  "find-some":
    (size, list = records(size)) =>
    () =>
      list.findIndex((item) => item.id < 0) + list.some((item) => item.group > 20),
  "flat-map":
    (size, list = range(size)) =>
    () =>
      list.flatMap((value) => [value, value]).flat().length,
  "array-from": (size) => () => range(size).length,
  "sort-numbers":
    (size, list = shuffled(size)) =>
    () =>
      list.slice().sort((left, right) => left - right)[0],
  "sort-records":
    (size, list = records(size)) =>
    () =>
      list.slice().sort((left, right) => left.id - right.id)[0].id,
  "sort-words":
    (size, list = words(size)) =>
    () =>
      list.slice().sort()[0].length,
  "array-entries":
    (size, list = range(size)) =>
    () => {
      let total = 0;
      for (const [index, value] of list.entries()) total += index + value;
      return total;
    },
  "map-numbers":
    (size, keys = shuffled(size)) =>
    () => {
      const map = new Map();
      for (const key of keys) map.set(key, key);
      let total = 0;
      for (const key of keys) total += map.get(key);
      return total;
    },
  "map-words":
    (size, keys = words(size)) =>
    () => {
      const map = new Map();
      for (const key of keys) map.set(key, (map.get(key) ?? 0) + 1);
      return map.size;
    },
  "map-iterate":
    (size, map = new Map(range(size).map((key) => [key, key]))) =>
    () => {
      let total = 0;
      for (const [key, value] of map) total += key + value;
      map.forEach((value) => {
        total += value;
      });
      return total;
    },
  "map-copy":
    (size, map = new Map(words(size).map((key) => [key, 1]))) =>
    () =>
      new Map(map).size,
  "map-cache":
    (size, map = new Map(range(size).map((key) => [key, key]))) =>
    () => {
      for (let index = 0; index < size; index++) {
        const oldest = map.keys().next().value;
        map.delete(oldest);
        map.set(oldest, index);
      }
      return map.size;
    },
  "set-unique":
    (size, list = words(size)) =>
    () =>
      [...new Set(list)].length,
  "weak-map":
    (size, keys = records(size)) =>
    () => {
      const map = new WeakMap();
      for (const key of keys) map.set(key, 1);
      let total = 0;
      for (const key of keys) total += map.get(key);
      return total;
    },
  "iterator-helpers":
    (size, list = range(size)) =>
    () =>
      list
        .values()
        .map((value) => value + 1)
        .filter((value) => value & 1)
        .toArray().length,
  "iterate-string":
    (size, text = "x".repeat(size)) =>
    () =>
      [...text].length,
  "typed-create": (size) => () => new Float64Array(size).fill(1.5).length,
  "typed-copy":
    (size, bytes = new Uint8Array(size)) =>
    () => {
      bytes.set(bytes.subarray(1));
      return bytes.slice(1).length;
    },
  "typed-from-array":
    (size, list = range(size)) =>
    () =>
      new Float32Array(new Int32Array(list)).length,
  "typed-iterate":
    (size, numbers = new Int32Array(range(size))) =>
    () =>
      sum(numbers.map((value) => value & 7)),
  "typed-sort":
    (size, numbers = new Float64Array(shuffled(size))) =>
    () =>
      numbers.slice().sort()[0],
  "data-view":
    (size, view = new DataView(new ArrayBuffer(size * 4))) =>
    () => {
      let total = 0;
      for (let index = 0; index < size; index++) view.setUint32(index * 4, index);
      for (let index = 0; index < size; index++) total += view.getUint16(index * 4 + 2, true);
      return total;
    },
};
