import { CodedError } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { mapListing, withGap } from '@marketglass/markets/listing';
import { describe, expect, test } from 'vitest';
import { contractChecks, testVenueContract } from '../src/contract.ts';
import { rowsAt } from '../src/index.ts';
import { SAMPLE_SPEC, sampleVenue } from './sample-venue.ts';

const GAP = 'Sample gives no spot fees.';

/** Each of the sample's orders stands for an entry, each position for a wallet, and the first coin for a permission. */
const SOUND = {
  equity: async (account) =>
    mapListing(await account.positions(), ({ symbol, quantity }) => ({ wallet: 'main', asset: symbol, quantity })),
  async ledger(account, { start, end }) {
    const { items, ...listing } = mapListing(await account.openOrders({}), ({ id, symbol, quantity }) => {
      return { id, time: Number(id), type: 'fee', asset: symbol, amount: quantity, symbol, wallet: null };
    });
    return withGap({ ...listing, items: items.filter(({ time }) => time >= start && time < end) }, GAP);
  },
  async keyPermissions(account) {
    const { items } = await account.markets();
    return { canTrade: items[0].symbol === 'TRADE', canWithdraw: null };
  },
};

function venueWith(broken = {}) {
  const venue = sampleVenue();
  const { markets, openOrders, positions } = venue.routes;
  function accounts(runtime) {
    const account = venue.accounts(runtime).get();
    const reads = Object.entries({ ...SOUND, ...broken }).map(([name, read]) => [name, (span) => read(account, span)]);
    return { get: () => Object.fromEntries(reads) };
  }
  const routes = { equity: [...positions, ...markets], ledger: [...openOrders, ...markets], keyPermissions: markets };
  return { ...venue, accounts, routes };
}

const rows = rowsAt('rows');
const span = { start: isoTime(0), end: isoTime(10) };
const reads = {
  equity: { path: /positions/, rows, expected: ({ coin, size }) => ({ asset: coin, quantity: size / 100 }) },
  ledger: {
    args: span,
    path: /orders/,
    // An empty page is the last one.
    rows: { ...rows, write: (text, list) => (list?.length === 0 ? '{"rows":[]}' : rows.write(text, list)) },
    expected: ({ id, size }) => ({ id, amount: size / 100 }),
    paging: { args: span, total: 10 },
    standingWarnings: [GAP],
    isIndivisible: true,
  },
  keyPermissions: { path: /markets/, field: rows, tradingValue: [{ coin: 'TRADE' }] },
};
const SPEC = { ...SAMPLE_SPEC, reads };

describe('a sound account', () => testVenueContract(venueWith(), SPEC));

const changedLedger = (change) => ({ ledger: async (...args) => change(await SOUND.ledger(...args)) });
const FIGURES = "ledger gives the raw reply's figures in our units";
const SPANS = 'ledger gives each entry to one span';
const safeAfter = (isIgnored) => ({
  keyPermissions: (account) =>
    SOUND.keyPermissions(account).catch((error) => {
      if (error instanceof CodedError && isIgnored(error.code)) return { canTrade: false, canWithdraw: null };
      throw error;
    }),
});
const BAD_REPLY = 'keyPermissions never takes a bad reply for a safe key';

test.each([
  ['has a second gap', changedLedger((listing) => withGap(listing, 'Funding is missing.')), FIGURES, 'not whole'],
  ['omits its standing warning', changedLedger((listing) => ({ ...listing, warnings: [] })), FIGURES, 'not whole'],
  ['calls a standing gap complete', changedLedger((listing) => ({ ...listing, complete: true })), FIGURES, 'must say'],
  [
    'hides a bad row behind its standing gap',
    changedLedger((listing) => ({ ...listing, warnings: [GAP] })),
    'ledger reports one bad row among good ones',
    'passed for a whole',
  ],
  [
    'includes the end of a span',
    { ledger: (account, { start, end }) => SOUND.ledger(account, { start, end: end + 1 }) },
    SPANS,
    'not its end',
  ],
  ['gives entries one id', changedLedger((all) => mapListing(all, (row) => ({ ...row, id: '1' }))), SPANS, 'one id'],
  [
    'changes a figure in silence when another route fails',
    {
      async equity(account) {
        const share = await account.markets().then(
          () => 1,
          () => 0.5,
        );
        return mapListing(await SOUND.equity(account), (row) => ({ ...row, quantity: row.quantity * share }));
      },
    },
    'equity loses no row in silence when another of its routes fails',
    'changed rows',
  ],
  ['takes a malformed reply for a safe key', safeAfter((code) => code === 'bad_reply'), BAD_REPLY, 'an empty object'],
  ['takes a refusal for a safe key', safeAfter((code) => code === 'permission'), BAD_REPLY, 'HTTP 403'],
  [
    'calls every key safe',
    { keyPermissions: async (account) => ({ ...(await SOUND.keyPermissions(account)), canTrade: false }) },
    'keyPermissions tells a key that can trade from one that cannot',
    'was missed',
  ],
])('an account that %s fails', async (_, broken, check, message) => {
  await expect(contractChecks(venueWith(broken), SPEC).get(check)()).rejects.toThrow(message);
});

test('a spec may not say that a key is never asked about when it is', async () => {
  const spec = { ...SPEC, reads: { ...reads, keyPermissions: { always: false } } };
  await expect(contractChecks(venueWith(), spec).get('keyPermissions gives its fixed answer')()).rejects.toThrow(
    'name the route',
  );
});
