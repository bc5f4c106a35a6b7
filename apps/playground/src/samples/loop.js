// Guess the order, and then step through it.

setTimeout(() => {
  console.log("timeout");
  setImmediate(() => console.log("immediate, from it"));
  Promise.resolve().then(() => console.log("its job"));
}, 100);

setTimeout(() => console.log("later timeout"), 250);
setImmediate(() => console.log("immediate"));
Promise.resolve().then(() => console.log("job"));
process.nextTick(() => console.log("tick"));
console.log("script");
