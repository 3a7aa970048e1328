import { readdirSync, readFileSync } from 'node:fs';
import { lazy } from '@marketglass/core/lazy';
import { routeLabel } from '@marketglass/core/route';
import { DAY } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { routesThatMayWrite } from '@marketglass/venue-contract';
import { expect, test } from 'vitest';
import { classOf } from '../generator/allow-list.ts';
import { madeUpMarkets, runtimeOn } from '../generator/evidence.ts';
import { examineExchanges, isOffered, sourceFilesOf, withEvidence } from '../generator/files.ts';
import { publicExchanges, publicVenue } from '../src/index.ts';
import { venueOf } from '../src/venue.ts';

const inPackage = (path) => new URL(`../${path}`, import.meta.url);
const findings = lazy(examineExchanges);
const ADVICE = 'run `npm run generate -w shared/venues/ccxt`, and review the changes';

test('the committed allow-list, classes and evidence are those of the installed ccxt', async () => {
  const offered = (await findings()).filter(isOffered);
  for (const [path, text] of Object.entries(sourceFilesOf(offered))) {
    expect(readFileSync(inPackage(path), 'utf8'), `${path}: ${ADVICE}`).toBe(text);
  }
  expect(readdirSync(inPackage('src/classes'))).toHaveLength(offered.length);
  const page = readFileSync(inPackage('../../../docs/public-exchanges.md'), 'utf8');
  expect(page, ADVICE).toBe(withEvidence(page, await findings()));
});

test('at least 60 exchanges have a market list and another reply that parse', async () => {
  const proven = (await findings()).filter((finding) => isOffered(finding) && finding.parsed.includes('markets'));
  const ids = publicExchanges.map(({ id }) => id);
  expect(proven.filter(({ id }) => ids.includes(id)).length).toBeGreaterThanOrEqual(60);
  expect(ids).toEqual(expect.arrayContaining(['binance', 'bybit', 'okx', 'kraken', 'coinbase', 'hyperliquid']));
});

test('every route is a read, and a catalogue shows them all as one line', () => {
  const routes = publicExchanges.flatMap(({ id }) => publicVenue(id).routes.markets);
  expect(routesThatMayWrite(routes)).toEqual([]);
  expect(new Set(routes.filter(({ method }) => method !== 'GET').map(({ api, path }) => api + path))).toEqual(
    new Set(['hyperliquid/info']),
  );
  expect(new Set(routes.map(routeLabel)).size).toBe(1);
});

/** ccxt's class with a spot market, a linear perpetual and an inverse one, as far as it has those kinds. */
function withMadeUpMarkets(id) {
  return class extends classOf(id) {
    fetchCurrencies = async () => ({});
    async fetchMarkets() {
      const markets = madeUpMarkets(this);
      const inverse = {
        id: 'BTCUSD',
        symbol: 'BTC/USD:BTC',
        quote: 'USD',
        settle: 'BTC',
        linear: false,
        inverse: true,
        subType: 'inverse',
      };
      const linear = this.features?.swap?.inverse ? markets.filter(({ swap }) => swap) : [];
      return [...markets, ...linear.map((market) => ({ ...market, ...inverse }))];
    }
  };
}

test('no offered read is refused by the gate, or asks for a key or for an argument that we lack', async () => {
  const span = { start: Date.now() - DAY, end: Date.now() };
  const refusals = [];
  let requests = 0;
  for (const spec of (await findings()).filter(isOffered)) {
    const runtime = runtimeOn(() => {
      requests++;
      return Response.json([]);
    });
    const account = venueOf({ ...spec, loadClass: async () => withMadeUpMarkets(spec.id) })
      .accounts(runtime)
      .get();
    const reads = [venueOf(spec).accounts(runtime).get().markets(), account.tickers({}), account.fundingRates()];
    const settled = Promise.allSettled(reads);
    const ofMarkets = (await account.markets()).items.flatMap((listed) => {
      const { symbol } = listed;
      const ofFutures = () => [
        account.fundingRates([symbol]),
        account.fundingHistory({ symbol, ...span }),
        account.openInterest([symbol]),
      ];
      return [
        account.tickers({ symbols: [symbol] }),
        account.orderBook({ symbol }, 20),
        account.trades({ symbol }, 20),
        ...(spec.offers.includes('candles')
          ? [account.candles.candles(listed, { timeframe: parseTimeframe('1h'), ...span })]
          : []),
        ...(listed.market === 'spot' ? [] : ofFutures()),
      ];
    });
    const outcomes = [...(await Promise.allSettled(ofMarkets)), ...(await settled)];
    const notices = outcomes.flatMap(({ reason, value }) => (reason ? [reason.message] : (value.warnings ?? [])));
    refusals.push(...notices.filter((notice) => /allow-list|credential|fetch\w+ ?\(\) requires/.test(notice)));
  }
  expect([...new Set(refusals)]).toEqual([]);
  expect(requests).toBeGreaterThan(800);
});
