// Put the cursor anywhere to find its node.
const price = 2 + 3 * 4 ** 2;

const { name, tags: [first = "none"] } = {
  name: "crankshaft",
  tags: [],
};

console.log(price > 40 ? name : first);
