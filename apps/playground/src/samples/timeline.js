// `weigh` is optimized for small integers. Each new
// kind of weight sends it back, to be compiled again.

function weigh(parcels) {
  let total = 0;
  for (const parcel of parcels) {
    total = total + parcel.weight;
  }
  return total;
}

function ship(weight) {
  const parcels = [];
  for (let i = 0; i < 20; i++) parcels.push({ weight });
  return weigh(parcels);
}

for (const weight of [2, 2.5, "3"]) {
  let last;
  for (let i = 0; i < 40_000; i++) last = ship(weight);
  console.log(typeof weight, weight, "->", last);
}
