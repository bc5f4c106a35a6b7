#!/usr/bin/env bash
# Packs every built package, lints the tarballs, and uses them from projects outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

npm pack --pack-destination "$work" > /dev/null
pnpm --filter './packages/*' pack --pack-destination "$work" > /dev/null
for tarball in "$work"/*.tgz; do node_modules/.bin/publint run --strict "$tarball"; done

# Installs the rest of the arguments in a new project with this name.
project() {
  mkdir "$work/$1" && cd "$work/$1" && echo '{}' > package.json
  npm install --prefer-offline "${@:2}"
}

# Imports every entry point of these packages, and type-checks that together with a use of the first.
use() {
  node -e '
    const entries = process.argv.slice(1).flatMap((name) =>
      Object.entries(require(`./node_modules/${name}/package.json`).exports)
        .filter(([, target]) => target.types)
        .map(([path]) => `import "${name}${path.slice(1)}";`));
    console.log(`${entries.join("\n")}
      import { Isolate } from "${process.argv[1]}";
      // @ts-expect-error
      const misuse = () => new Isolate({ limits: { cpuMs: "1" } });
      console.log(new Isolate().createContext({ globals: { n: 21 } }).evalSync("/\\\\p{L}/u.test(n) ? 0 : n * 2"));`);
  ' "$@" | tee use.mts > use.mjs
  test "$(node use.mjs)" = 42
  "$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 \
    --types node --typeRoots "$root/node_modules/@types" use.mts
}

use_flatplane() {
  echo 'const answer: number = 6 * 7; console.log(answer);' > answer.ts
  test "$(node_modules/.bin/flatplane answer.ts)" = 42
  use flatplane
}

project packed "$work"/flatplane-[0-9]*.tgz
use_flatplane

project packages "$work"/flatplane-[a-z]*.tgz
use @flatplane/isolate $(cd node_modules && echo @flatplane/*)
if node --conditions=flatplane-no-unicode use.mjs 2> error.txt; then exit 1; fi
grep -q "Invalid property name" error.txt

# Each of these is installed alone, with only what it declares, and runs the first example of its README.
for name in parser bytecode heap optimizer event-loop; do
  mkdir "$work/$name" && cd "$work/$name"
  node "$root/scripts/lone-project.js" "$name" "$work"
  npm install --prefer-offline
  node example.js
done

project git "git+file://$root"
use_flatplane
