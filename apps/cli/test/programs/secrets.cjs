const crypto = require("node:crypto");
const { promisify } = require("node:util");

const hex = (bytes) => Buffer.from(bytes).toString("hex");

async function main() {
  const key = crypto.createSecretKey("é");
  console.log(key instanceof crypto.KeyObject, key.type, key.symmetricKeySize, key.export(), key.export({ format: "jwk" }));
  console.log(crypto.createHmac("sha256", key).update("a").digest("hex"));
  console.log(hex(crypto.pbkdf2Sync("a", "b", 3, 20, "sha512")), hex(await promisify(crypto.scrypt)("a", "b", 8, { N: 16 })));
  console.log((await promisify(crypto.randomFill)(Buffer.alloc(4), 1, 2))[0]);

  const { subtle } = globalThis.crypto;
  const data = Buffer.from("data");
  console.log(hex(await subtle.digest("SHA-1", data)), hex(await subtle.digest({ name: "sha-256" }, data)));
  const secret = await subtle.importKey("raw", data, { name: "HMAC", hash: "SHA-256" }, false, ["sign", "verify"]);
  const signature = await subtle.sign("HMAC", secret, data);
  console.log(hex(signature), secret.type, secret.algorithm.length, Object.prototype.toString.call(secret));
  for (const given of [signature, new ArrayBuffer(32), data]) console.log(await subtle.verify("HMAC", secret, given, data));
  await subtle.digest("MD5", data).catch(({ name }) => console.log(name));
}

main();
