#!/usr/bin/env node
console.error("flatplane: this build has no command line");
process.exitCode = 9;
