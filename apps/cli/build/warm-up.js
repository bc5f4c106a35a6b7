// What this program makes the engine do is in the command line's code cache: the front end, modules and the compilers.
class Shape {
  #sides;
  static count = 0;
  constructor(sides = 3, ...rest) {
    this.#sides = sides + rest.length;
    Shape.count++;
  }
  get sides() {
    return this.#sides;
  }
  *[Symbol.iterator]() {
    for (let side = 0; side < this.#sides; side++) yield side;
  }
}

class Square extends Shape {
  constructor() {
    super(4);
  }
}

function work(shapes, rounds) {
  let total = 0;
  const sizes = [0.5, 1.5];
  for (let round = 0; round < rounds; round++) {
    const shape = shapes[round & 1];
    const point = { x: round % 7, y: sizes[round & 1] };
    total += shape.sides > 3 ? Math.sqrt(point.x * point.y) : "abc".charCodeAt(round % 3) >> 1;
  }
  return total;
}

function describe({ sides, name = "shape" }) {
  switch (sides) {
    case 3:
      return `${name}: triangle`;
    default:
      return name?.replace(/^(s|t)\w+?$/i, "$1") ?? typeof name;
  }
}

const shapes = [new Shape(), new Square()];
for (let turn = 0; turn < 50; turn++) work(shapes, 1000);
for (const key in shapes) console.log(describe(shapes[key]), ...shapes[key]);
try {
  await new Promise((_, reject) => setTimeout(reject, 0, new Error("expected")));
} catch (error) {
  console.log({ error, ...new Map() }, process.argv);
}
await import("node:fs");
