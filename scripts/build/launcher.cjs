#!/usr/bin/env node
// Loads the server with the bytecode that the build kept, which saves compiling it. Another Node ignores that bytecode.
// The chunks all lie beside this file, so they skip Node's search for a module, which takes longer than most of them do.
const { existsSync, readFileSync } = require('node:fs');
const { wrap } = require('node:module');
const { sep } = require('node:path');
const { Script } = require('node:vm');

const chunks = new Map();
exports.scripts = new Map();

function loadChunk(name) {
  const filename = __dirname + sep + name;
  const cache = `${filename}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
  const chunk = { exports: {} };
  chunks.set(name, chunk);
  exports.scripts.set(cache, script);
  try {
    script.runInThisContext()(chunk.exports, requireChunk, chunk, filename, __dirname);
  } catch (error) {
    chunks.delete(name);
    throw error;
  }
  return chunk;
}

function requireChunk(id) {
  if (!id.startsWith('./')) return require(id);
  const name = id.slice(2);
  return (chunks.get(name) ?? loadChunk(name)).exports;
}
requireChunk.main = require.main;

requireChunk('./start.js');
