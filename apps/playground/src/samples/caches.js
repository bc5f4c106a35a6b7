// Three functions with the same code, and three fates.
const one = (item) => item.size;
const few = (item) => item.size;
const many = (item) => item.size;

const items = [
  { size: 1 },
  { size: 2, red: true },
  { size: 3, green: true },
  { size: 4, blue: true },
  { cyan: true, size: 5 },
  { pink: true, size: 6 },
  { grey: true, size: 7 },
];

let sum = 0;
for (let i = 0; i < 70; i++) {
  sum += one(items[0]);
  sum += few(items[i % 3]);
  sum += many(items[i % 7]);
}
console.log("sum:", sum);
