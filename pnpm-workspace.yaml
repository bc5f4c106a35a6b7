packages:
  - .
  - packages/*
  - apps/*
onlyBuiltDependencies:
  - esbuild
# Undoes .npmrc, which is meant for npm alone.
loglevel: info
# The root bundles these. They are not in its package.json, because `npm install git+…` reads even the development
# dependencies there and rejects `workspace:`.
packageExtensions:
  flatplane:
    dependencies:
      "@flatplane/baseline": workspace:*
      "@flatplane/builtins": workspace:*
      "@flatplane/bytecode": workspace:*
      "@flatplane/event-loop": workspace:*
      "@flatplane/heap": workspace:*
      "@flatplane/interpreter": workspace:*
      "@flatplane/isolate": workspace:*
      "@flatplane/kernel-compiler": workspace:*
      "@flatplane/layout": workspace:*
      "@flatplane/objects": workspace:*
      "@flatplane/optimizer": workspace:*
      "@flatplane/parser": workspace:*
      "@flatplane/regexp": workspace:*
      "@flatplane/runtime": workspace:*
      "@flatplane/wasm": workspace:*
