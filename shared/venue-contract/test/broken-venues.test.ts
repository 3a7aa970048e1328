import { withScope } from '@marketglass/core/call-scope';
import { wholeListing } from '@marketglass/markets/listing';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { contractChecks, testVenueContract } from '../src/contract.ts';
import { SAMPLE_SPEC, SOUND, sampleVenue } from './sample-venue.ts';

describe('a sound venue', () => testVenueContract(sampleVenue(), SAMPLE_SPEC));

const NO_ROWS = { rows: { rows: [], faults: [] } };
const post = (path) => ({ api: 'sample', method: 'POST', path, reply: z.unknown() });

/** Reads pages as a careless adapter would: it trusts each one, and stops at a cursor that it has seen. */
async function carelessPaging(readPage) {
  const pages = [await readPage()];
  while (pages.at(-1).hasMore && pages.at(-1).next !== pages.at(-2)?.next) {
    pages.push(await readPage(pages.at(-1).next));
  }
  return wholeListing(
    pages.flatMap(({ items }) => items),
    Date.now(),
  );
}

const changingItems = (change) => async (readPage) => {
  const listing = await SOUND.readPages(readPage);
  return { ...listing, items: change(listing.items) };
};

const VENUE_PAGES = "openOrders gives every row once across the venue's pages";
const LATER_PAGE = 'openOrders is never whole after a bad later page';
const BAD_ROW = 'positions reports one bad row among good ones';
const FIGURES = "positions gives the raw reply's figures in our units";
const ROUTES = 'positions stays inside its declared routes';
const MALFORMED = 'positions never takes a malformed reply for a list';
const TERMS = 'markets states the terms of every market';

test.each([
  ['reads only the first page', { readPages: (readPage) => readPage() }, VENUE_PAGES, 'lost or repeated'],
  [
    'repeats the row at an edge',
    { readPages: changingItems((rows) => rows.with(4, rows[3])) },
    VENUE_PAGES,
    'lost or repeated|twice',
  ],
  ['trusts a repeated page', { readPages: carelessPaging }, LATER_PAGE, 'a repeated page passed'],
  [
    'stops in silence at a failed page',
    {
      readPages: (readPage) =>
        SOUND.readPages((from) => (from ? readPage(from).catch(() => wholeListing([], 0)) : readPage())),
    },
    LATER_PAGE,
    'a later page that fails passed',
  ],
  [
    'gives rows one id',
    { orderId: () => 'same' },
    'openOrders gives every row once across our pages',
    'several pages|same rows',
  ],
  ['takes a malformed reply for no rows', { reply: SOUND.reply.catch(NO_ROWS) }, MALFORMED, 'an empty object passed'],
  [
    'takes text for no rows',
    { reply: SOUND.reply.or(z.object({ rows: z.string() }).transform(() => NO_ROWS)) },
    MALFORMED,
    'text in place of the list passed',
  ],
  [
    'fails on an empty list',
    { reply: SOUND.reply.refine(({ rows }) => rows.rows.length > 0) },
    'positions reads an empty reply rightly',
    'an empty list is a whole answer',
  ],
  [
    'drops a bad row in silence',
    { toListing: ({ rows }, asOf) => wholeListing(rows, asOf) },
    BAD_ROW,
    'passed for a whole',
  ],
  [
    'loses the good rows too',
    { reply: SOUND.reply.refine(({ rows }) => rows.faults.length === 0) },
    BAD_ROW,
    'hid good ones',
  ],
  [
    "misses the venue's own error",
    { readFailure: () => undefined },
    'positions gives each refusal its code',
    'wrong code',
  ],
  ['shows its signature', { secretFields: [] }, 'positions leaks no key or signature', 'leaked'],
  ['gives contracts for coins', { toBase: (size) => size }, FIGURES, 'no row has the figures'],
  ['values contracts as coins', { positionValue: ({ size, mark }) => size * mark }, FIGURES, 'value 1000 is not'],
  ['has no settle asset', { terms: { ...SOUND.terms, settle: null } }, TERMS, 'lacks its terms'],
  ['has no contract size', { terms: { ...SOUND.terms, contractSize: null } }, TERMS, 'lacks its terms'],
  [
    'lists a POST that is not reviewed',
    { moreEndpoints: [post('/order')] },
    'the allow-list holds only reads',
    'only reads',
  ],
  [
    'needs an undeclared route',
    { beforePositions: (client, { markets }) => client.read(markets) },
    ROUTES,
    'not on the read-only',
  ],
  [
    'reads outside the scope of its tool',
    { beforePositions: (client, { markets }) => withScope({ routes: undefined }, () => client.read(markets)) },
    ROUTES,
    'undeclared route',
  ],
])('a venue that %s fails', async (_, broken, check, message) => {
  const run = contractChecks(sampleVenue(broken), SAMPLE_SPEC).get(check);
  await expect(async () => run()).rejects.toThrow(new RegExp(message));
});

test('a venue that loses rows in silence when another route fails is found out', async () => {
  const venue = sampleVenue();
  const accounts = (runtime) => {
    const account = venue.accounts(runtime).get();
    const positions = () => account.markets().then(account.positions, () => wholeListing([], 0));
    return { get: () => ({ ...account, positions }) };
  };
  const routes = { ...venue.routes, positions: [...venue.routes.markets, ...venue.routes.positions] };
  const checks = contractChecks({ ...venue, accounts, routes }, SAMPLE_SPEC);
  await expect(checks.get('positions loses no row in silence when another of its routes fails')()).rejects.toThrow(
    'lost rows',
  );
});

test.each([
  ['leaves out a capability', undefined, 'the spec covers the venue', 'each declared capability'],
  ['states no figure', { expected: ({ coin }) => ({ symbol: coin }) }, FIGURES, 'must state the figure'],
  ['expects no rows', { expected: () => undefined }, FIGURES, 'must expect some rows'],
  ['names a path that is never read', { path: /nowhere/ }, MALFORMED, 'no request fitted'],
])('a spec that %s fails', async (_, change, check, message) => {
  const { positions, ...others } = SAMPLE_SPEC.reads;
  const reads = change ? { ...others, positions: { ...positions, ...change } } : others;
  const run = contractChecks(sampleVenue(), { ...SAMPLE_SPEC, reads }).get(check);
  await expect(async () => run()).rejects.toThrow(message);
});
