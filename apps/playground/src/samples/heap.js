// Most objects die young, which makes the sawtooth.
// One tree in four is kept for a while, and grows old.

function tree(depth) {
  if (depth === 0) return { left: null, right: null };
  return { left: tree(depth - 1), right: tree(depth - 1) };
}

let kept = [];
const buffers = [];
for (let round = 1; round <= 1200; round++) {
  const made = tree(11);
  if (round % 4 === 0) kept.push(made);
  if (round % 300 === 0) buffers.push(new Uint8Array(1e6));
  if (round % 500 === 0) kept = [];
}
console.log(kept.length, "trees are left");
