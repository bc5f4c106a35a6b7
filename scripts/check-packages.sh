#!/usr/bin/env bash
# Packs every built package, lints the tarballs, and uses them from a project outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

npm pack --pack-destination "$work"
pnpm --filter './packages/*' pack --pack-destination "$work" > /dev/null
for tarball in "$work"/*.tgz; do pnpm exec publint run --strict "$tarball"; done

use_flatplane() {
  test "$(node_modules/.bin/flatplane -p '6 * 7')" = 42
  echo 'import { evaluate } from "flatplane"; console.log(evaluate("n * 2", { globals: { n: 21 } }));' | tee use.mts > use.mjs
  test "$(node use.mjs)" = 42
  "$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target esnext use.mts
}

mkdir "$work/packed" && cd "$work/packed" && echo '{}' > package.json
npm install --no-audit --no-fund "$work"/*.tgz
use_flatplane
for package in "$root"/packages/*; do node --input-type=module -e "import '@flatplane/${package##*/}'"; done

mkdir "$work/git" && cd "$work/git" && echo '{}' > package.json
npm install --no-audit --no-fund "git+file://$root"
use_flatplane
