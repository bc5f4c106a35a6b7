const { StringDecoder } = require("node:string_decoder");
const url = require("node:url");

function show(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.code);
  }
}
const letters = () => Buffer.from("abcabc");

const starts = [undefined, 0, 1, 4, 6, 9, -1, -3, -9];
for (const value of ["", "bc", "cab", "x", 98, 354, new Uint8Array([99])]) {
  show(() => starts.map((at) => `${letters().indexOf(value, at)}/${letters().lastIndexOf(value, at)}`).join(" "));
}
show(() => [Buffer.from("\u6100a", "ucs2").indexOf("a", "ucs2"), Buffer.from("aba", "ucs2").lastIndexOf("a", "ucs2")]);

const same = letters();
show(() => [same.compare(same, 0, 2, 1, 3), same.compare(same, 0, 3, 3), same.compare(same, 2, 1)]);
show(() => same.compare(same, 0, 7));
show(() => [same.copy(same, 1, 0, 4), same.copy(new Uint8Array(2), 1), same.copy(same, 9), `${same}`]);
show(() => same.copy(same, 0, 7));

show(() => [letters().fill("xyz", 1, 5), letters().fill("ff00", "hex"), letters().fill(""), letters().fill(1, 9, 2)]);
show(() => [Buffer.alloc(3, 1, "utf8"), Buffer.alloc(5, new Uint8Array([1, 2]))]);
show(() => letters().fill("zz", "hex"));
show(() => [same.write("ffff", 1, 0, "hex"), same.write("ffff", 5, "hex"), same]);
show(() => same.write("a", 0, -1, "latin1"));

for (const value of [2 ** 24 + 1, 1 + 2 ** -24, Number.NaN, -0, 1e-45, 1e39]) {
  const bytes = Buffer.alloc(12);
  bytes.writeDoubleLE(value, bytes.writeFloatBE(value));
  console.log(bytes.toString("hex"), bytes.readFloatBE(), bytes.readDoubleLE(4));
}
for (const offset of [1.5, 2 ** 32, "1", null, 6]) show(() => letters().readUInt8(offset, true));
for (const size of [0, 7, undefined, 6]) show(() => letters().readIntLE(0, size));
for (const value of [1n, {}, true]) show(() => Buffer.from(value));
show(() => Buffer.alloc(3).swap16());

const bytes = [...Buffer.from("aé😀"), 0xf0, 0x80, 0x9f, 0x3d, 0xd8, 0xe2, 0x82];
for (const encoding of ["UTF-8", "ucs-2", "base64", "base64url", "hex", "binary", "ascii"]) {
  const decoder = new StringDecoder(encoding);
  for (const size of [1, 2, 5]) {
    const parts = [];
    for (let at = 0; at < bytes.length; at += size) parts.push(decoder.write(new Uint8Array(bytes.slice(at, at + size))));
    console.log(decoder.encoding, JSON.stringify(parts.join("") + decoder.end()));
  }
}
show(() => new StringDecoder("none"));

show(() => url.pathToFileURL("/a [b]~^|%#?é ").href);
show(() => ["É.Com", "a b", "invalid", "xn--9ca.com/a"].map((name) => [url.domainToASCII(name), url.domainToUnicode(name)]));
show(() => url.format(new URL("http://xn--9ca@xn--9ca:81/xn--9ca#a"), { unicode: true, fragment: false }));
show(() => [Object.keys(url.parse("http://a/")).join(), Object.keys(url.urlToHttpOptions(new URL("http://a/"))).join()]);
