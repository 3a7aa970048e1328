#!/usr/bin/env node
// Runs start.js with the bytecode that the build kept, which saves compiling it. Another Node ignores that bytecode.
const { readFileSync } = require('node:fs');
const { wrap } = require('node:module');
const { Script } = require('node:vm');

const filename = require.resolve('./start.js');
const cachedData = readFileSync(`${filename}.cache`);
const start = { exports: {}, loaded: true };
// Later chunks require start.js for the code that they share with it.
require.cache[filename] = start;
exports.script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
exports.script.runInThisContext()(start.exports, require, start, filename, __dirname);
