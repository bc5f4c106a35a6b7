// Integer arithmetic comes out as plain
// i32 code, with no checks for overflow.

function mix(seed) {
  let h = seed ^ (seed >>> 16);
  h = Math.imul(h, 0x45d9f3b);
  h ^= h >>> 16;
  return h & 0xffff;
}

let hash = 1;
for (let i = 0; i < 200_000; i++) hash = mix(hash + i);
console.log("hash:", hash);
