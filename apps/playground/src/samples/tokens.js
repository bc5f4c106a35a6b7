// The same character is two different tokens here.
const half = 10 / 2 / 1;
const words = "flat/plane".split(/\//g);

class Counter {
  #count = 0n;
  bump = () => ++this.#count;
}

const label = `${words.join(" ")} is ${half ** 2}`;
console.log(label, new Counter().bump?.() ?? 0x1f);
