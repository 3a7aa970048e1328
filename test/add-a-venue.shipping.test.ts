import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bareCopy, run } from '@marketglass/testing/checkout';
import { expect, test } from 'vitest';

test('the guide adds a working venue in under 150 lines, with no change to shared/', () => {
  const folder = bareCopy();
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const blocks = [...read('docs/add-a-venue.md').matchAll(/^```ts (\S+)\n([\s\S]*?)^```/gm)].map(([, ...file]) => file);
  const manifest = read('servers/btse/package.json').replaceAll('btse', 'bitvavo').replaceAll('BTSE', 'Bitvavo');
  for (const [path, text] of [...blocks, ['servers/bitvavo/package.json', manifest]]) {
    expect(path).toMatch(/^servers\/bitvavo\//);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  expect(blocks.flatMap(([, text]) => text.trimEnd().split('\n')).length).toBeLessThan(150);

  run(folder, 'npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund');
  for (const script of ['typecheck', 'generate', 'build']) run(folder, 'npm', 'run', script);
  const suites = ['test/contract.test.ts', 'test/venues.test.ts', 'test/catalogue.test.ts'];
  expect(run(folder, 'npx', '--no', '--', 'vitest', 'run', '--project', 'main', '-t', 'bitvavo', ...suites)).toMatch(
    /[1-9]\d passed/,
  );
  const printed = run(folder, 'node', 'servers/bitvavo/dist/main.js', '--demo', 'call', 'bitvavo_get_open_orders');
  expect(printed).toMatch(/a1 +BTC-EUR +spot +buy +limit +partially_filled +60000/);
});
