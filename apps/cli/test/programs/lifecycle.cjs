process.on("uncaughtException", (error, origin) => console.log("caught", error.message, origin));
process.once("unhandledRejection", (reason, promise) => {
  console.log("unhandled", reason);
  setImmediate(() => promise.catch(() => {}));
});
process.on("rejectionHandled", () => {
  console.log("handled late");
  Promise.reject(new Error("second"));
});
process.once("beforeExit", (code) => setTimeout(() => console.log("once more", code), 1));
process.on("exit", (code) => {
  console.log("exit", code);
  setTimeout(() => console.log("never"), 0);
  process.exitCode = 0;
});
Promise.reject("first");
setTimeout(() => {
  throw new Error("from a timer");
}, 200);
setTimeout(() => console.log("never"), 60_000).unref();
clearTimeout(+setTimeout(() => console.log("never"), 1));
clearImmediate(setImmediate(() => console.log("never")));
let turns = 0;
setTimeout(() => {
  const interval = setInterval(
    function (label) {
      console.log(label, this === interval);
      if (++turns === 2) clearInterval(interval);
    },
    1,
    "turn",
  );
}, 300);
process.exitCode = 3;
