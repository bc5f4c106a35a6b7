const { Writable } = require("node:stream");

const instances = [new AbortController(), AbortSignal.abort(), new Blob(), new File([], "a"), new Event("a")];
instances.push(new EventTarget(), new Headers(), new Response(), new Request("http://a"), new TextDecoder());
console.log(instances.map((instance) => instance[Symbol.toStringTag]).join());
console.log(process.stdout instanceof Writable, process.stdout._writableState.objectMode);

// A subclass may write one method in terms of another.
for (const Base of [URLSearchParams, Headers, FormData]) {
  class Derived extends Base {
    *entries() {
      for (const name of this.keys()) yield [name, this.get(name)];
    }
  }
  const derived = new Derived();
  derived.append("a", "b");
  console.log([...derived.entries()]);
}

async function show(body, type) {
  try {
    const form = await new Response(body, { headers: type && { "content-type": type } }).formData();
    for (const [name, value] of form) {
      const file = value instanceof File && [value.name, value.type, Buffer.from(await value.arrayBuffer())];
      console.log([name, file || value]);
    }
  } catch (error) {
    console.log(error.name);
  }
}

async function main() {
  const form = new FormData();
  form.append('é"', "one\r\n--two");
  form.append("empty", "");
  form.append("file", new File([new Uint8Array([0, 255, 13, 10])], "né.bin", { type: "a/b" }));
  await show(form);
  await show(new URLSearchParams("a=1&a=%C3%A9+b"));
  const part = '--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n';
  await show(`${part}--x--`, 'multipart/form-data; boundary="x"');
  await show(part, "multipart/form-data; boundary=x");
  await show("a=1");
}

main();
