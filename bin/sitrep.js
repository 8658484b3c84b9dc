#!/usr/bin/env node
require("../dist/sitrep.js")
  .main(process.argv.slice(2))
  .then((code) => {
    process.exitCode = code;
  });
