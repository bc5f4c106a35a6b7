#!/usr/bin/env bash
# Runs test262 from the archive beside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

archive=../shared/test262.tar.gz
if [ ! -f "$archive" ]; then
  echo "Skipping test262: there is no $archive"
  exit 0
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
tar -xzf "$archive" -C "$folder"
export TEST262_DIR="$folder/test262"
pnpm --silent conformance
# Compiling nearly every function makes a test ten times slower.
pnpm --silent conformance --stress tiers --every 50
