import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

const VENUES = join(ROOT, 'shared/venues');
const names = readdirSync(VENUES, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));

test.each(names)('the %s package runs the contract suite on its venue', (name) => {
  const source = readFileSync(join(VENUES, name, 'test/contract.test.ts'), 'utf8');
  // A "busy" venue is the same one with more rows in its simulator. The ccxt package makes a venue for each exchange.
  const venue = name === 'ccxt' ? 'publicVenue\\(' : `(busy)?${name},`;
  expect(source).toMatch(new RegExp(`^ *testVenueContract\\(\\s*(\\{ \\.\\.\\.)?${venue}`, 'im'));
  expect(source).not.toMatch(/\.(skip|todo|only)/);
});
