const fs = require("node:fs");

function fill(folder) {
  for (const name of ["a", "b", "c"]) {
    fs.mkdirSync(`${folder}/${name}/inner`, { recursive: true });
    fs.writeFileSync(`${folder}/${name}/inner/file`, "");
  }
}

async function main() {
  fill("kept");
  fs.symlinkSync("kept", "link");
  for (const path of ["kept/.", "link/"]) {
    await fs.promises.rm(path, { recursive: true }).catch(() => {});
    console.log(path, fs.readdirSync("kept"));
  }

  fill("shared");
  await Promise.all([1, 2, 3].map(() => fs.promises.rm("shared", { recursive: true, force: true })));
  console.log("removed at once by three", fs.existsSync("shared"));

  process.umask("077");
  fill("secret");
  const modes = ["secret", "secret/a/inner/file"].map((path) => (fs.statSync(path).mode & 0o777).toString(8));
  console.log("mask", process.umask(0o022).toString(8), modes);
}

main();
