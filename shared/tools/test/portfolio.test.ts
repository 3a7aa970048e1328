import { blankOrder } from '@marketglass/markets/model/order';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { listing, mountPortfolio, perpetual, refuse, spot, stall, venueOf } from './portfolio-venue.ts';

const holds = (assets, wallet = 'spot') =>
  Object.entries(assets).map(([asset, quantity]) => ({ wallet, asset, quantity }));

const position = (symbol, side, quantity, more = {}) => ({
  symbol,
  market: 'perpetual',
  side,
  quantity,
  markPrice: 100,
  liquidationPrice: null,
  unrealizedPnl: 0,
  currency: 'USDT',
  ...more,
});

const ALPHA_MARKETS = [
  spot('BTC', 'USDT', 50_000),
  spot('XYZ', 'BTC', 0.0001),
  spot('EUR', 'USDT', 1.25),
  spot('DOGE', 'USDT', 0.1),
  spot('OLD', 'USDT', 9, { isTrading: false }),
  perpetual('BTC', 'USDT', 50_100),
  perpetual('BTC', 'USD', 49_000, { settle: 'BTC' }),
  perpetual('1000PEPE', 'USDT', 0.02, { lot: { asset: 'PEPE', size: 1000 } }),
];
const BETA_MARKETS = [spot('BTC', 'USD', 49_900), spot('USDT', 'USD', 0.99), spot('SOL', 'USD', 100)];

const alpha = (account, others = {}) => venueOf('alpha', ALPHA_MARKETS, { default: account, ...others });
const beta = (account) => venueOf('beta', BETA_MARKETS, { default: account });

async function portfolioOf(venues, args = {}, setup = {}) {
  return (await mountPortfolio(venues, setup)).call('all_get_portfolio', args);
}

test("values each account by its own venue's prices, and takes only what is missing from another", async () => {
  const result = await portfolioOf([
    alpha({ equity: [...holds({ BTC: 1, XYZ: 100, SOL: 2 }), ...holds({ USDT: -1000 }, 'margin')] }),
    beta({ equity: holds({ BTC: 0.1, USD: 10 }) }),
  ]);
  // Alpha: (50,000 + 100 × 0.0001 × 50,000 − 1,000) × 0.99 + 200. Beta: 4,990 + 10.
  expect(records(result.accounts)).toEqual([
    { account: 'alpha', value: 49_205, status: 'ok', complete: true },
    { account: 'beta', value: 5000, status: 'ok', complete: true },
  ]);
  expect(result).toMatchObject({ net_worth: 54_205, currency: 'USD', complete: true, warnings: [] });
  expect(result.pricing).toEqual({ USDT: 'USDTUSD on BETA', SOL: 'SOLUSD on BETA' });
  expect(records(result.assets)[0]).toEqual({ asset: 'BTC', quantity: 1.1, value: 54_490, share_pct: 100.53 });
  expect(records(result.assets).at(-1)).toMatchObject({ asset: 'USDT', value: -990 });
});

test('takes USDT at par where no market prices it, never by way of BTC, and says so', async () => {
  const result = await portfolioOf([alpha({ equity: holds({ USDT: 100, BTC: 1 }) })]);
  expect(result).toMatchObject({ net_worth: 50_100, pricing: { USDT: 'taken as 1 USD' } });
});

test.each([
  ['btc', 1.5],
  ['EUR', 60_000],
  ['USDT', 75_000],
])('values in %s', async (currency, netWorth) => {
  const result = await portfolioOf([alpha({ equity: holds({ USDT: 25_000, BTC: 1 }) })], { currency });
  expect(result.net_worth).toBe(netWorth);
});

test('refuses a currency that no market has', async () => {
  const { failure } = await mountPortfolio([alpha({})]);
  expect(await failure('all_get_portfolio', { currency: 'ZZZ' })).toMatchObject({ code: 'invalid_input' });
});

test('gives an asset with no price a null value, and sums dust in one row', async () => {
  const result = await portfolioOf([alpha({ equity: holds({ USDT: 10, OLD: 5, DOGE: 2, XYZ: 0.1 }) })]);
  expect(records(result.assets).map(({ asset, value }) => [asset, value])).toEqual([
    ['USDT', 10],
    ['dust', 0.7],
    ['OLD', null],
  ]);
  expect(result).toMatchObject({ net_worth: 10.7, complete: false });
  expect(result.warnings).toEqual(['alpha: No price was found for OLD. The totals leave that out.']);
  expect((await portfolioOf([alpha({ equity: holds({ OLD: 5 }) })])).net_worth).toBeNull();
});

test('asks a venue that was not named for a price only when one is missing', async () => {
  const venues = (assets) => [alpha({ equity: holds(assets) }), beta({ equity: holds({ USD: 7 }) })];
  expect((await portfolioOf(venues({ SOL: 2 }), { accounts: ['alpha'] })).net_worth).toBe(200);
  expect((await portfolioOf(venues({ USDT: 2 }), { accounts: ['alpha'] })).pricing.USDT).toBe('taken as 1 USD');
});

test('counts unrealized profit once, and gives exposure in coins for lots and inverse contracts', async () => {
  const result = await portfolioOf([
    alpha({
      equity: [...holds({ BTC: 0.5, PEPE: 1e6 }), { wallet: 'bots', asset: 'USDT', quantity: 30, isValueOnly: true }],
      positions: [
        position('BTCUSD', 'short', 0.7, { unrealizedPnl: 0.01, currency: 'BTC' }),
        position('BTCUSDT', 'long', 0.1, { unrealizedPnl: -100 }),
        position('1000PEPEUSDT', 'long', 5000),
      ],
    }),
  ]);
  expect(result).toMatchObject({ net_worth: 25_050, unrealized_pnl: 400, complete: true });
  expect(records(result.exposure)).toEqual([
    { asset: 'BTC', spot: 0.5, long: 0.1, short: 0.7, net: -0.1, net_value: -5000 },
    { asset: 'PEPE', spot: 1e6, long: 5e6, short: 0, net: 6e6, net_value: 120 },
  ]);
  expect(records(result.assets)).toContainEqual(expect.objectContaining({ asset: 'not itemized', value: 30 }));
  expect(result.warnings).toEqual([expect.stringMatching(/Only the value .* bots/)]);
});

test('lists positions nearest to liquidation first, and alerts only the side that pays funding', async () => {
  const rate = (symbol) => ({ symbol, rate: 0.0005, intervalHours: 8 });
  const result = await portfolioOf([
    alpha({
      positions: [
        position('BTCUSDT', 'long', 1, { liquidationPrice: 50 }),
        position('BTCUSD', 'short', 1, { liquidationPrice: 104 }),
      ],
      fundingRates: [rate('BTCUSDT'), rate('BTCUSD')],
    }),
  ]);
  expect(records(result.positions)).toMatchObject([
    { account: 'alpha', symbol: 'BTCUSD', base: 'BTC', quote: 'USD', liquidation_distance_pct: 4 },
    { symbol: 'BTCUSDT', liquidation_distance_pct: 50 },
  ]);
  expect(result.alerts[0]).toBe('The BTCUSD short on alpha is 4% from its liquidation price.');
  expect(result.alerts.filter((alert) => alert.includes('funding'))).toEqual([
    'The BTCUSDT long on alpha pays funding at 55% a year.',
  ]);
});

test('names an account that fails or stalls, and a wallet that is missing, and answers for the rest', async () => {
  const partial = async () => ({ ...listing(holds({ USD: 5 })), complete: false, warnings: ['Earn is missing.'] });
  const venues = [alpha({ equity: refuse('auth') }, { slow: { equity: stall } }), beta({ equity: partial })];
  const result = await portfolioOf(venues, {}, { timing: { callMs: 1500 } });
  expect(records(result.accounts)).toEqual([
    { account: 'alpha', value: null, status: 'auth', complete: false },
    { account: 'alpha:slow', value: null, status: 'timeout', complete: false },
    { account: 'beta', value: 5, status: 'ok', complete: false },
  ]);
  expect(result).toMatchObject({ net_worth: 5, complete: false });
  expect(result.warnings).toEqual([
    'alpha: Its wallets are missing (auth): Refused with auth.',
    expect.stringContaining('alpha:slow: Its wallets are missing (timeout)'),
    'beta: Earn is missing.',
  ]);
});

test('is an error when no account answers, or none is set up', async () => {
  const venues = [alpha({ equity: refuse('auth') }), beta({ equity: refuse('permission') })];
  expect(await (await mountPortfolio(venues)).failure('all_get_portfolio')).toMatchObject({
    code: 'auth',
    message: 'alpha (auth): Refused with auth. beta (permission): Refused with permission.',
  });
  const { failure } = await mountPortfolio(venues, { env: { ALPHA_KEY: undefined, BETA_KEY: undefined } });
  expect(await failure('all_get_portfolio')).toMatchObject({
    code: 'not_configured',
    message: expect.stringContaining('ALPHA_KEY or BETA_KEY'),
  });
});

test('names an account whose key is badly saved, instead of leaving it out', async () => {
  const result = await portfolioOf([alpha({}), beta({})], {}, { env: { ALPHA_KEY: '"in quotes"' } });
  expect(records(result.accounts).map(({ status }) => status)).toEqual(['not_configured', 'ok']);
});

test('never adds test money to real money', async () => {
  const venues = () => [alpha({ equity: holds({ USDT: 1 }) }, { play: { testnet: true, equity: holds({ USDT: 9 }) } })];
  const mixed = await portfolioOf(venues());
  expect(mixed).toMatchObject({ net_worth: 1, warnings: [expect.stringContaining('test money: alpha:play')] });
  expect(mixed.testnet).toBeUndefined();
  expect(await portfolioOf(venues(), { account_id: 'play' })).toMatchObject({ net_worth: 9, testnet: true });
});

test("counts only an account's own stops, and claims no lack of one when its orders are missing", async () => {
  const positions = [position('BTCUSDT', 'long', 2)];
  const stop = { ...blankOrder, id: '1', symbol: 'BTCUSDT', market: 'perpetual', side: 'sell', status: 'open' };
  const openOrders = [{ ...stop, type: 'stop_market', triggerPrice: 90, quantity: 1 }];
  const result = await portfolioOf([
    alpha({ positions, openOrders }, { bare: { positions }, blind: { positions, openOrders: refuse('permission') } }),
  ]);
  const covers = records(result.positions).map((row) => [row.account, row.stop_coverage_pct]);
  expect(Object.fromEntries(covers)).toEqual({ alpha: 50, 'alpha:bare': 0, 'alpha:blind': null });
  expect(result.alerts).toEqual([
    'The BTCUSDT long on alpha:bare has no stop.',
    'The BTCUSDT long on alpha has stops for only 50% of its size.',
  ]);
  expect(result.complete).toBe(false);
});

test("says when a venue's prices came only in part, since another market then sets them", async () => {
  const perpetuals = ALPHA_MARKETS.filter(({ market }) => market === 'perpetual');
  const tickers = async () => ({ ...listing(perpetuals), complete: false, warnings: ['Spot tickers are missing.'] });
  const result = await portfolioOf([alpha({ equity: holds({ BTC: 1 }), tickers })]);
  expect(result.warnings).toEqual(['alpha: Its prices could not be read (in part): Spot tickers are missing.']);
});

test('names the market list when it is why positions have no base, and each such symbol once', async () => {
  const positions = [position('BTCUSDT', 'long', 2), position('BTCUSDT', 'short', 1)];
  const result = await portfolioOf([alpha({ positions, markets: refuse('bad_reply') })]);
  expect(result.warnings).toEqual([
    'alpha: Its markets, which give base, quote and prices, could not be read (bad_reply): Refused with bad_reply.',
    'alpha: exposure leaves out the positions on BTCUSDT, whose size in the coin is not known.',
  ]);
});
