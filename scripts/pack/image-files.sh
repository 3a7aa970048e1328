#!/bin/sh
# Usage: image-files.sh SERVER FOLDER. Run at the root of a checkout, with nothing installed.
# Builds one server from its part of the workspace and installs it alone in FOLDER. The Dockerfile and the tests run this.
set -eu
server=$1
target=$2
export TURBO_TELEMETRY_DISABLED=1
pruned=$(mktemp -d)
trap 'rm -rf "$pruned"' EXIT

turbo=$(node -p "require('./package.json').devDependencies.turbo")
npx --yes "turbo@$turbo" prune "@marketglass/$server" @marketglass/scripts --out-dir "$pruned"
# The build also needs these, which belong to no workspace.
cp LICENSE tsconfig.base.json "$pruned"

cd "$pruned"
npm ci --include=dev --ignore-scripts --no-audit --no-fund
npm run -s build
tarball=$(npm pack --silent --workspace "servers/$server")
npm install --prefix "$target" --ignore-scripts --no-audit --no-fund "$pruned/$tarball"
ln -s "node_modules/@marketglass/$server/dist/main.js" "$target/server"
