// Faults in the replies of crypto accounts, each with its right answer.
import { DAY, isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { describe, expect, test } from 'vitest';
import { faulty } from './faulty.ts';

/** Changes each object of a reply that has `key` and that `isChosen` accepts. Without a value, the key is left out. */
function setting(key, value = undefined, isChosen = (_row) => true) {
  return function spoil(body) {
    if (typeof body !== 'object' || body === null) return;
    if (key in body && isChosen(body)) body[key] = value;
    Object.values(body).forEach(spoil);
  };
}

/** An account's answer with a fault, and then without. Its other accounts are not read. */
async function answers(account, tool, path, spoil, args = {}) {
  const { raw, call, heal } = await faulty('exchanges', path, spoil);
  const request = [`exchanges_get_${tool}`, { accounts: [account], ...args }];
  const { structuredContent: faulted, isError, content } = await raw(...request);
  await heal();
  return { faulted: isError ? { warnings: [content[0].text] } : faulted, healthy: await call(...request) };
}

const WEEK = { period: '7d' };
const FUTURES = { market: 'futures' };

// biome-ignore format: one fault a line
test.each([
  ['binance', 'ledger', /fapi.v1.income/, 'symbol', WEEK],
  ['binance', 'positions', /symbolConfig/, 'marginType'],
  ['binance', 'portfolio', /fapi.v1.exchangeInfo/, 'contractType'],
  ['bybit', 'pnl', /transaction-log/, 'funding', WEEK],
  ['bybit', 'open_orders', /order.realtime/, 'stopOrderType'],
  ['bybit', 'portfolio', /asset-overview/, 'coinDetail'],
  ['coinbase', 'balances', /v2.accounts/, 'name'],
  ['coinbase', 'positions', /products/, 'contract_size'],
  ['hyperliquid', 'balances', /metaAndAssetCtxs/, 'collateralToken'],
  ['hyperliquid', 'fills', /userFillsByTime/, 'tid', FUTURES],
  ['hyperliquid', 'open_orders', /twapHistory/, 'twapId'],
  ['hyperliquid', 'open_orders', /frontendOpenOrders/, 'children'],
  ['kraken', 'pnl', /account-log/, 'realized_funding', WEEK],
  ['okx', 'balances', /account.balance/, 'upl'],
  ['okx', 'open_orders', /orders-algo-pending/, 'slTriggerPx'],
  ['okx', 'positions', /instruments/, 'ctType'],
  ['okx', 'ledger', /bills-archive/, 'subType', WEEK],
])('%s gives no whole %s when %s lacks %s, and the next call is as before', async (account, tool, path, key, args = {}) => {
  const { faulted, healthy } = await answers(account, tool, path, setting(key), args);
  expect(faulted.complete).not.toBe(true);
  expect(faulted.warnings.filter((warning) => !healthy.warnings.includes(warning))).not.toEqual([]);
  expect(healthy.warnings.join()).not.toMatch(/bad_reply|could not be read|unknown/);
});

test("Binance's stop with no size closes the position, whether or not it says so", async () => {
  const { faulted, healthy } = await answers('binance', 'positions', /openAlgoOrders/, setting('closePosition'));
  const coversOf = ({ positions }) => records(positions).map((row) => [row.symbol, row.stop_coverage_pct]);
  expect(coversOf(faulted)).toEqual(coversOf(healthy));
  expect(coversOf(faulted)).toContainEqual(['ETHUSDT', 100]);
});

test("Binance's mirror of an Earn position is not taken for a spot coin when Earn cannot be read", async () => {
  const { faulted } = await answers('binance', 'balances', /flexible.position/, () => ({}));
  expect(records(faulted.balances).map(({ asset }) => asset)).not.toContain('LDUSDT');
  expect(faulted.warnings).toContainEqual(expect.stringContaining('LDUSDT are left out'));
});

test("a bad row among Coinbase's accounts moves no money into another wallet", async () => {
  const spoil = setting('hold', 7, ({ currency }) => ['USD', 'ETH'].includes(currency));
  const { faulted, healthy } = await answers('coinbase', 'balances', /brokerage.accounts/, spoil);
  const isLost = ({ wallet, asset }) => wallet === 'spot' && ['USD', 'ETH'].includes(asset);
  expect(records(faulted.balances)).toEqual(records(healthy.balances).filter((row) => !isLost(row)));
});

test('an order with no terms may be a stop, so the cover is unknown', async () => {
  const { faulted } = await answers('coinbase', 'positions', /historical.batch/, setting('stop_limit_stop_limit_gtc'));
  expect(records(faulted.positions).find(({ base }) => base === 'BTC').stop_coverage_pct).toBeNull();
});

test("Hyperliquid's stop is not called open when the order that it may wait for is lost", async () => {
  const spoil = setting('limitPx', {}, ({ children }) => children?.length > 0);
  const { faulted, healthy } = await answers('hyperliquid', 'open_orders', /frontendOpenOrders/, spoil);
  const { id } = records(healthy.orders).find(({ status }) => status === 'pending');
  expect(records(faulted.orders).find((order) => order.id === id).status).toBe('unknown_status');
});

test("Kraken's own code for a coin never passes for another coin", async () => {
  const spoil = setting('altname', 7, ({ altname }) => altname === 'XBT');
  const { faulted } = await answers('kraken', 'balances', /public.Assets /, spoil);
  expect(records(faulted.balances).map(({ asset }) => asset)).not.toContain('XXBT');
  expect(faulted).toMatchObject({ complete: false, warnings: [expect.stringContaining('which coin XXBT is')] });
});

test('what is available on Kraken is unknown without what is on hold', async () => {
  const { faulted } = await answers('kraken', 'balances', /BalanceEx/, setting('hold_trade'));
  const bitcoin = records(faulted.balances).find(({ wallet, asset }) => wallet === 'spot' && asset === 'BTC');
  expect(bitcoin).toMatchObject({ total: 0.06, available: null });
});

test('an exchange whose markets cannot all be listed is not said to lack a symbol', async () => {
  const { faulted } = await answers('hyperliquid', 'fills', /perpDexs/, () => ({}), {
    accounts: ['hyperliquid', 'okx'],
    symbol: 'BTC/USDT',
  });
  expect(faulted.warnings).toEqual([expect.stringMatching(/bad_reply.*It may be one that is missing/)]);
});

test("OKX's fills keep their rows when its contracts cannot be listed", async () => {
  const { faulted, healthy } = await answers('okx', 'fills', /instruments/, () => ({}), FUTURES);
  expect(faulted).toMatchObject({ total: healthy.total, complete: false });
  expect(faulted.warnings[0]).toMatch(/SOL-USDT-SWAP have no quantity, as the contract size is unknown \(bad_reply\)/);
});

test.each([
  ['pnl', /OHLC/],
  ['portfolio', /public.Ticker/],
])('%s that takes USDT as 1 USD because its price cannot be read is incomplete', async (tool, path) => {
  const { faulted, healthy } = await answers('bybit', tool, path, () => ({}), { accounts: ['bybit', 'kraken'] });
  expect(healthy).toMatchObject({ complete: true, pricing: { USDT: 'USDTUSD on Kraken' } });
  expect(faulted).toMatchObject({ complete: false, pricing: { USDT: 'taken as 1 USD' } });
  expect(faulted.warnings).toContainEqual(expect.stringMatching(/^bybit: The totals take USDT as 1 USD/));
});

describe('BTSE', () => {
  const spoilMarket = (id) => setting('baseCurrency', {}, ({ symbol }) => symbol === id);
  const TWO_DAYS = { period: '2d' };

  test('an entry whose id is a word for none is a bad row', async () => {
    const spoil = ({ data }) => void Object.assign(data?.[0] ?? {}, { transactionRef: 'n/a' });
    const { call } = await faulty('btse', /walletHistory/, spoil);
    const { entries, complete } = await call('btse_get_wallet_history', FUTURES);
    expect([records(entries).some(({ id }) => id === 'n/a'), complete]).toEqual([false, false]);
  });

  test('funding keeps its symbol without the market list', async () => {
    const { faulted } = await answers('btse', 'ledger', /v1.markets/, () => ({}), { ...TWO_DAYS, type: 'funding' });
    expect(new Set(records(faulted.entries).map(({ symbol }) => symbol))).toEqual(new Set(['BTC-PERP']));
  });

  test.each([
    ['btse_get_trade_history', 'BTC-USDT'],
    ['btse_get_wallet_history', 'BTC-PERP'],
    ['btse_get_wallet_history', 'BTCUSDT'],
  ])("%s of %s is whole although another market's row is bad", async (tool, symbol) => {
    const { call, heal } = await faulty('btse', /v1.markets/, spoilMarket('SOL-PERP-USDT'));
    const { total, complete } = await call(tool, { symbol });
    await heal();
    expect([total, complete]).toEqual([(await call(tool, { symbol })).total, true]);
  });

  test('a bad row of a contract costs profit nothing', async () => {
    const other = await answers('btse', 'pnl', /v1.markets/, spoilMarket('SOL-PERP-USDT'), TWO_DAYS);
    expect(other.faulted.fees_paid).toBe(other.healthy.fees_paid);
  });

  test("a bad row of a spot market costs profit that coin's fees, which are named", async () => {
    const own = await answers('btse', 'pnl', /v1.markets/, spoilMarket('SOL-USDT'), TWO_DAYS);
    expect(own.faulted.warnings).toContainEqual(expect.stringMatching(/^btse: Spot fees on SOL are missing/));
  });

  test('fills that lack their fee are fetched again', async () => {
    const { faulted, healthy } = await answers('btse', 'fills', /trade_history/, setting('feeAmount'), FUTURES);
    expect([faulted.complete, healthy.complete]).toEqual([false, true]);
  });

  test("a week's fills are asked for in no window so short that it would be empty", async () => {
    const { call, requests } = await faulty('exchanges', /^$/, () => {});
    await call('exchanges_get_fills', { accounts: ['btse'], ...FUTURES });
    const starts = requests.filter(({ path }) => path.endsWith('trade_history')).map(({ query }) => query.startTime);
    expect(starts.map((start) => ((Date.now() - start) / DAY).toFixed(1))).toEqual(['3.5', '7.0']);
  });

  test('an empty reply for a time that a full one showed to have fills is noticed, and is not kept', async () => {
    let replies = 0;
    const { call, heal } = await faulty('btse', /trade_history/, () => (++replies === 3 ? [] : undefined));
    const end = Date.now() - DAY;
    const week = { ...FUTURES, start: isoTime(end - 6.9 * DAY), end: isoTime(end) };
    expect(await call('btse_get_trade_history', week)).toMatchObject({
      complete: false,
      warnings: [expect.stringContaining('for a time that has some')],
    });
    await heal();
    expect(await call('btse_get_trade_history', week)).toMatchObject({ complete: true });
  });
});

test("Kraken's trade rows are whole with no liquidation fee, even where their rounded figures do not add up", async () => {
  function asRecorded({ logs }) {
    for (const row of logs.filter(({ info }) => info === 'futures trade')) {
      Object.assign(row, { liquidation_fee: undefined, old_balance: row.old_balance + 0.0001 });
    }
  }
  const { faulted, healthy } = await answers('kraken', 'pnl', /account-log/, asRecorded, WEEK);
  expect(faulted).toEqual(healthy);
});
