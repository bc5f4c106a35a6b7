// Each guard has an exit, which leaves the
// live values for the interpreter.

function largest(list) {
  let best = 0;
  for (let i = 0; i < list.length; i++) {
    if (list[i] > best) best = list[i];
  }
  return best;
}

const list = [3, 141, 59, 26, 535, 89, 79, 323];
let result = 0;
for (let i = 0; i < 30_000; i++) result = largest(list);
console.log("largest:", result);
