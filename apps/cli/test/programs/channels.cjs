const { once } = require("node:events");

async function main() {
  const { port1, port2 } = new MessageChannel();
  const bytes = new Uint8Array([1, 2]);
  port1.postMessage({ bytes }, [bytes.buffer]);
  port1.postMessage(undefined);
  console.log(bytes.length, port2.onmessage);

  await new Promise((resolve) => setTimeout(resolve, 1));
  await new Promise((resolve) => {
    port2.onmessage = (event) => {
      console.log(event instanceof MessageEvent, event.target === port2, event.data?.bytes);
      if (!event.data) resolve();
    };
  });

  port2.postMessage("back");
  console.log(await once(port1, "message"));
  try {
    port1.postMessage(() => {});
  } catch (error) {
    console.log(error.name);
  }
  port2.on("close", () => console.log("closed"));
  port1.postMessage(1);
  port1.close();
  port1.postMessage(2);
}

main();
