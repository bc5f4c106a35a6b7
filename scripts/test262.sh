#!/usr/bin/env bash
# Runs test262 from the archive beside the checkout. Arguments go to `pnpm conformance`.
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
pnpm --silent conformance --test262 "$folder/test262" "$@"
