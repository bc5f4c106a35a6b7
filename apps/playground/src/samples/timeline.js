// `weigh` is optimized for what it has seen. Each
// surprise sends it back, to be compiled again.

function weigh(parcels) {
  let total = 0;
  for (const parcel of parcels) {
    total = total + parcel.weight;
  }
  return total;
}

function phase(title, parcel) {
  const all = new Array(30).fill(parcel);
  let last;
  for (let i = 0; i < 20_000; i++) last = weigh([...all]);
  console.log(title, last);
}

phase("integers", { weight: 2 });
phase("fractions", { weight: 2.5 });
phase("a new shape", { fragile: true, weight: 3 });
