// Most instructions read or write the accumulator.
// The number in brackets is a slot for feedback.

function mean(samples) {
  let sum = 0;
  for (let i = 0; i < samples.length; i++) {
    sum += samples[i].value;
  }
  return sum / samples.length;
}

function describe(samples) {
  return "mean: " + mean(samples).toFixed(2);
}

console.log(describe([{ value: 1.5 }, { value: 4.25 }]));
