import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { bareCopy, run } from '@marketglass/testing/checkout';
import { ROOT } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

const VENUE = 'shared/venues/delta';
const SERVER = 'servers/delta';

const guide = readFileSync(join(ROOT, 'docs/add-a-venue.md'), 'utf8');
const FILE_BLOCK = /^`(\S+)`\n\n```(?:ts|json)\n([\s\S]*?)^```/gm;
const blocks = [...guide.matchAll(FILE_BLOCK)].map(([, path, text]) => ({ path, text }));

/** Stands in for `npm install`. Libraries are linked to the installed ones, and workspace packages to the copy's own. */
function linkModules(copy) {
  const installed = join(ROOT, 'node_modules');
  mkdirSync(join(copy, 'node_modules/@marketglass'), { recursive: true });
  for (const name of readdirSync(installed).filter((name) => !/^(@marketglass|\.vite|\.cache)/.test(name))) {
    symlinkSync(join(installed, name), join(copy, 'node_modules', name));
  }
  for (const name of readdirSync(join(installed, '@marketglass'))) {
    symlinkSync(readlinkSync(join(installed, '@marketglass', name)), join(copy, 'node_modules/@marketglass', name));
  }
}

function addPackage(copy, folder) {
  for (const { path, text } of blocks.filter(({ path }) => path.startsWith(`${folder}/`))) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), text);
  }
  const { name } = JSON.parse(readFileSync(join(copy, folder, 'package.json'), 'utf8'));
  symlinkSync(join(copy, folder), join(copy, 'node_modules', name));
}

/** A hash of every file, by its path, apart from the modules and the two new packages. */
function otherFiles(copy, folder = copy) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (['node_modules', VENUE, SERVER].includes(relative(copy, path))) return [];
    if (entry.isDirectory()) return otherFiles(copy, path);
    return `${path} ${createHash('sha256').update(readFileSync(path)).digest('hex')}`;
  });
}

test("the guide's venue passes the contract suite and answers in a server, with no change to any other package", () => {
  expect(blocks.filter(({ path }) => ![VENUE, SERVER].some((folder) => path.startsWith(`${folder}/`)))).toEqual([]);
  const copy = bareCopy();
  linkModules(copy);
  const before = otherFiles(copy);
  const runScript = (folder, script) => run(join(copy, folder), 'npm', 'run', '-s', script);

  addPackage(copy, VENUE);
  expect(runScript(VENUE, 'test')).toMatch(/Tests.* [4-9]\d passed/);

  addPackage(copy, SERVER);
  // The server imports every source file of the venue, so this type-checks both.
  runScript(SERVER, 'typecheck');
  run(copy, 'node_modules/.bin/biome', 'check', '--error-on-warnings', VENUE, SERVER);
  runScript(SERVER, 'build');
  const call = (...words) => run(copy, 'node', `${SERVER}/dist/main.js`, '--demo', 'call', ...words);
  expect(call('delta_get_open_orders')).toMatch(
    /1000 +BTCUSDT +perpetual +buy +limit +partially_filled +60000 +0\.05 +0\.01/,
  );
  expect(call('delta_get_positions')).toMatch(/ETHUSDT +perpetual +short +3 +3200 +4100/);
  expect(call('delta_get_candles', '{"symbol":"BTCUSDT","timeframe":"4h","limit":3}')).toMatch(/total\W+3/);

  expect(otherFiles(copy)).toEqual(before);
});
