// Faults that the fault run has found, each with its right answer.
import { HOUR } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { faulty } from './faulty.ts';

const spoilFirstMarket = (body) => void Object.assign(body.result.list[0] ?? {}, { status: {} });
const SEARCH = ['exchanges_search_markets', { exchange: 'bybit', query: 'btc' }];

test('a market list with a bad row is fetched again', async () => {
  const { call, heal } = await faulty('exchanges', /instruments-info/, spoilFirstMarket);
  expect(await call(...SEARCH)).toMatchObject({ complete: false });
  await heal();
  expect(await call(...SEARCH)).toMatchObject({ complete: true, warnings: [] });
});

test("a market list that lacks a contract's size is fetched again", async () => {
  const dropSize = ({ data }) => void delete data.symbols.find(({ symbol }) => symbol === 'ETH-PERP-USDT').contractSize;
  const { call, failure, heal } = await faulty('btse', /v1\/markets/, dropSize);
  expect(await failure('btse_get_trades', { symbol: 'ETH-PERP' })).toMatchObject({ code: 'bad_reply' });
  await heal();
  expect(await call('btse_get_trades', { symbol: 'ETH-PERP' })).toMatchObject({ complete: true });
});

test('a market list that has bad rows twice running is kept', async () => {
  const { call, wait, requests } = await faulty('exchanges', /instruments-info/, spoilFirstMarket);
  await call(...SEARCH).then(wait);
  await call(...SEARCH).then(wait);
  const sent = requests.length;
  await call(...SEARCH);
  expect(requests).toHaveLength(sent);
});

test("a market that may be a list's bad row is not said to be absent", async () => {
  const { failure } = await faulty('exchanges', /public\/symbol/, (body) => void delete body.BTCUSDT.base_currency);
  const error = await failure('exchanges_get_candles', { exchange: 'hitbtc', symbol: 'BTC/USDT', timeframe: '1h' });
  expect(error).toMatchObject({ code: 'bad_reply' });
});

test("bars are not stored as absent because another page came in their page's place", async () => {
  const { call, heal } = await faulty('exchanges', /klines/, (bars) =>
    bars.map(([time, ...rest]) => [time + 36e8, ...rest]),
  );
  const args = { exchange: 'binance', symbol: 'BTC/USDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-02' };
  await call('exchanges_get_candles', args).catch(() => {});
  await heal();
  expect(await call('exchanges_get_candles', args)).toMatchObject({ total: 24, complete: true });
});

test.each([
  ['a bad row', (fills) => fills.with(0, true)],
  ["another window's rows", (fills) => fills.map((fill) => ({ ...fill, timestamp: fill.timestamp - 864e6 }))],
])("a past window of BTSE's fills with %s is fetched again", async (_, spoil) => {
  const { call, raw, heal } = await faulty('btse', /trade_history/, spoil);
  const daysAgo = (days) => new Date(Date.now() - days * 864e5).toISOString();
  const args = { symbol: 'BTC-PERP', start: daysAgo(3), end: daysAgo(2) };
  expect((await raw('btse_get_trade_history', args)).structuredContent?.complete).not.toBe(true);
  await heal();
  expect(await call('btse_get_trade_history', args)).toMatchObject({ complete: true });
});

test("Hyperliquid's cash is unknown when a position cannot be read", async () => {
  const { call } = await faulty('exchanges', /"clearinghouseState"/, ({ assetPositions: [first] }) => {
    if (first) first.position.coin = {};
  });
  const { balances, complete } = await call('exchanges_get_balances', { accounts: ['hyperliquid'] });
  expect(complete).toBe(false);
  expect(records(balances).map(({ wallet }) => wallet)).not.toContain('perps');
});

test("Kraken's Earn balances are named as missing with the spot ones", async () => {
  const { call } = await faulty('exchanges', /BalanceEx/, () => ({}));
  const { warnings } = await call('exchanges_get_balances', { accounts: ['kraken'] });
  expect(warnings).toEqual([expect.stringMatching(/^kraken: Spot and Earn balances are missing/)]);
});

const PROJECT = { project_id: 23456789 };
const SECOND_DEPLOYMENT = { ...PROJECT, algorithm_id: 'L-a83d5e10f62c497b1e7d40c9b5f8263a' };

test.each([
  ['quantconnect', 'read_live_logs', SECOND_DEPLOYMENT, /live\/list/, (body) => delete body.live[2].launched],
  ['quantconnect', 'read_live_chart', PROJECT, /chart/, (body) => delete body.chart.series],
  ['quantconnect', 'read_live_chart', PROJECT, /chart/, (body) => delete body.chart.series.Equity.values],
  ['blinkx', 'blinkx_get_quotes', { symbols: ['TCS'] }, /quote/, (body) => delete body.data['NSE:TCS']],
])('%s %s refuses a reply that lacks its data (case %#)', async (server, tool, args, path, remove) => {
  const { failure } = await faulty(server, path, (body) => void remove(body));
  expect(await failure(tool, args)).toMatchObject({ code: 'bad_reply' });
});

const COMPILE = { ...PROJECT, compile_id: 'c0edc6b0a94d1f7e-5b2d87e3f4a10c69' };

test.each([
  ['quantconnect', 'read_project_nodes', PROJECT, /nodes/, (body) => delete body.nodes.live],
  ['quantconnect', 'read_compile', COMPILE, /compile/, (body) => delete body.logs],
  ['blinkx', 'blinkx_get_margins', {}, /margins/, (body) => delete body.data.commodity],
])('%s %s is not complete without one of its lists', async (server, tool, args, path, remove) => {
  const { call } = await faulty(server, path, (body) => void remove(body));
  expect(await call(tool, args)).toMatchObject({ complete: false });
});

test('a stop whose trigger the venue left out makes the cover unknown', async () => {
  const { call } = await faulty('blinkx', /orders/, (body) => void delete body.data[2].trigger_price);
  const { positions } = await call('blinkx_get_positions');
  expect(records(positions).find(({ side }) => side === 'long')).toMatchObject({ stop_coverage_pct: null });
});

test('a percentage that LEAN left out is 0 only if it rounds to 0', async () => {
  const { call } = await faulty('quantconnect', /portfolio/, ({ portfolio }) => {
    const holding = (u) => ({ a: 100, q: 100, p: 100, v: 10_000, u });
    portfolio.holdings = { 'IBM R735QTJ8XC9X': holding(0.4), 'SPY R735QTJ8XC9X': holding(0.8) };
  });
  const { holdings } = await call('read_live_portfolio', PROJECT);
  const percents = Object.fromEntries(records(holdings).map((row) => [row.symbol, row.unrealized_pct]));
  expect(percents).toEqual({ IBM: 0, SPY: null });
});

test.each([
  ['binance', /\/fapi\/v1\/premiumIndex/, (rows) => rows],
  ['bitget', /current-fund-rate/, ({ data }) => data],
  ['bybit', /tickers/, ({ result }) => result.list],
  ['btse', /ticker\/24hr/, ({ data }) => data],
  ['kraken', /v3\/tickers/, ({ tickers }) => tickers],
])('a perpetual that %s gives no funding rate for is named', async (exchange, path, rowsOf) => {
  const dropRate = (body) => {
    const blank = { fundingRate: '', lastFundingRate: '', relativeFundingRate: '' };
    for (const row of rowsOf(body)) if (row.symbol.includes('ETH')) Object.assign(row, blank);
  };
  const { call } = await faulty('exchanges', path, dropRate);
  const { funding, complete, warnings } = await call('exchanges_get_funding_rates', { exchanges: [exchange] });
  expect([records(funding).length > 0, complete]).toEqual([true, false]);
  expect(warnings.join()).toMatch(/gives no funding rate for \w*ETH/);
});

test('a Bitget spot stop without its trigger price is still a stop', async () => {
  const { call } = await faulty('bitget', /unfilled-orders/, ({ data }) => void delete data[0]?.triggerPrice);
  const { orders } = await call('bitget_get_open_orders', { market: 'spot', type: 'stop' });
  const untriggered = records(orders).filter((order) => (order.trigger_price ?? null) === null);
  expect(untriggered).toMatchObject([{ symbol: 'BTCUSDT', type: 'stop_market' }]);
});

test("a screen does not take another quote for the commonest when USDT's contracts cannot be listed", async () => {
  const spoil = (_, { query }) => (query.productType === 'USDT-FUTURES' ? {} : undefined);
  const { call, failure, heal } = await faulty('bitget', /market\/contracts/, spoil);
  const args = { market: 'futures', timeframe: '1h' };
  expect(await failure('bitget_screen_markets', args)).toMatchObject({
    code: 'bad_reply',
    message: expect.stringContaining('the commonest quote is unknown'),
  });
  await heal();
  expect(await call('bitget_screen_markets', args)).toMatchObject({ quote: 'USDT', complete: true });
});

test('a screen of contracts goes on when one row of their list is bad, whatever their quote', async () => {
  const spoil = ({ instruments }) => void Object.assign(instruments.at(-1), { base: 7 });
  const { call } = await faulty('exchanges', /v3\/instruments/, spoil);
  const args = { exchange: 'kraken', market: 'futures', timeframe: '1h', top: 1 };
  expect(await call('exchanges_screen_markets', args)).toMatchObject({ quote: 'USD', complete: false });
});

test("a finished backtest's summary that lacks a part is not kept for good", async () => {
  const dropPart = ({ backtest }) => void delete backtest.runtimeStatistics;
  const { call, heal } = await faulty('quantconnect', /backtests\/read/, dropPart);
  expect((await call('read_backtest', BACKTEST_EXAMPLE)).runtime_statistics).toEqual({});
  await heal(HOUR);
  expect((await call('read_backtest', BACKTEST_EXAMPLE)).runtime_statistics).toHaveProperty('Equity');
});

/** Leaves `key` out of the last object in a reply that has it. */
const withoutLast = (key) => (body) => {
  const holders = (part) =>
    typeof part === 'object' && part !== null
      ? [...(key in part ? [part] : []), ...Object.values(part).flatMap(holders)]
      : [];
  delete holders(body).at(-1)?.[key];
};
/** For a field that the simulator never sends: all rows but the first then lack it. */
const addToFirst = (list, fields) => (body) => void Object.assign(Object.values(body[list])[0], fields);
const search = (exchange) => ['exchanges', 'exchanges_search_markets', { exchange, query: 'btc' }];
const JANUARY = { exchange: 'binance', symbol: 'BTC/USDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-02' };
const PAST_DAY = { market: 'futures', start: '2026-06-13', end: '2026-06-14' };
const ofBacktest = (tool) => ['quantconnect', tool, BACKTEST_EXAMPLE];
const crashed = ({ backtest }) => void Object.assign(backtest, { status: 'Runtime Error', error: 'Boom', name: null });

// biome-ignore format: one fault a line
test.each([
  ["an insight's direction", ...ofBacktest('read_backtest_insights'), /read.insights/, withoutLast('direction')],
  ["an insight's weight", ...ofBacktest('read_backtest_insights'), /read.insights/, withoutLast('weight')],
  ["an order's fill time", ...ofBacktest('read_backtest_orders'), /orders.read/, withoutLast('lastFillTime')],
  ["a backtest's progress", ...ofBacktest('read_backtest'), /backtests.read/, withoutLast('progress')],
  ["a crashed backtest's name", ...ofBacktest('read_backtest'), /backtests.read/, crashed],
  ["a bar's volume", 'exchanges', 'exchanges_get_candles', JANUARY, /klines/, (bars) => bars.with(0, bars[0].with(5, null))],
  ["a bar's quote volume", 'exchanges', 'exchanges_get_candles', JANUARY, /klines/, (bars) => bars.with(0, bars[0].with(7, ''))],
  ["a BTSE fill's contract size", 'btse', 'btse_get_trade_history', PAST_DAY, /trade_history/, withoutLast('contractSize')],
  ["Binance's status", ...search('binance'), /api.v3.exchangeInfo/, withoutLast('status')],
  ["Bitget's fee", ...search('bitget'), /public.symbols/, withoutLast('takerFeeRate')],
  ["BTSE's step", ...search('btse'), /v1.markets/, withoutLast('minPriceIncrement')],
  ["Bybit's launch", ...search('bybit'), /instruments-info/, withoutLast('launchTime')],
  ["Coinbase's step", ...search('coinbase'), /products/, addToFirst('products', { price_increment: '0.01' })],
  ["HitBTC's step", ...search('hitbtc'), /public.symbol/, (body) => void delete body.BTCUSDT.tick_size],
  ["Hyperliquid's step", ...search('hyperliquid'), /"metaAndAssetCtxs/, withoutLast('szDecimals')],
  ["Kraken's step", ...search('kraken'), /AssetPairs/, addToFirst('result', { tick_size: '0.1' })],
  ["Kraken Futures' step", ...search('kraken'), /v3.instruments/, addToFirst('instruments', { tickSize: 1 })],
  ["OKX's listing time", ...search('okx'), /public.instruments/, withoutLast('listTime')],
])('a reply that lacks %s is fetched again, and a sound one is not', async (_, server, tool, args, path, spoil) => {
  async function askTwice({ call, heal, requests }) {
    await call(tool, args);
    await heal();
    requests.length = 0;
    return [await call(tool, args), requests.some((sent) => path.test(`${sent.path} ${sent.body}`))];
  }
  const [answer, wasAskedAgain] = await askTwice(await faulty(server, /^$/, () => {}));
  expect(wasAskedAgain).toBe(false);
  expect(await askTwice(await faulty(server, path, spoil))).toEqual([answer, true]);
});

test("BlinkX's instrument list with a row that cannot be read is fetched again, and then kept", async () => {
  const { call, heal, wait, requests } = await faulty('blinkx', /instruments\/NSE/, (csv) => `${csv}\n1,2\n`);
  const lists = () => requests.filter(({ path }) => path.endsWith('instruments/NSE')).length;
  const ask = () => call('blinkx_search_instruments', { query: 'TCS', exchange: 'NSE' });
  expect(await ask()).toMatchObject({ complete: false });
  await heal();
  expect(await ask()).toMatchObject({ complete: true, warnings: [] });
  await wait().then(ask);
  expect(lists()).toBe(2);
});
