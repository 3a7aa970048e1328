import { withScope } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { routeId } from '@marketglass/core/route';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { DAY, HOUR } from '@marketglass/core/time';
import { describe, expect, test } from 'vitest';
import { binance } from '../src/index.ts';
import { byTime, mockAccount, refuse } from './mock-account.ts';

const NOW = Date.now();
const MONTH = { start: NOW - 30 * DAY, end: NOW };
const INFO = '/sapi/v1/account/info';
const OVERVIEW = '/sapi/v1/asset/wallet/balance';

const products = (on) => ({
  isMarginEnabled: false,
  isFutureEnabled: true,
  isOptionsEnabled: false,
  isPortfolioMarginRetailEnabled: false,
  ...on,
});
const spotWallet = (amounts) => ({
  balances: Object.entries(amounts).map(([asset, free]) => ({ asset, free, locked: '0' })),
});
const rowsOf = ({ items }, wallet) =>
  items.filter((row) => wallet.test(row.wallet)).map((row) => [row.asset, row.quantity]);
const gaps = ({ warnings }) => warnings.join(' ');

/** Every signed route that has no reply of its own answers as an empty account does. */
const EMPTY_ELSEWHERE = {
  ...Object.fromEntries(
    binance.apis
      .flatMap(({ endpoints }) => endpoints)
      .filter(({ path }) => /^\/(papi|sapi\/v1\/margin|eapi\/v1\/(position|openOrders|bill|userTrades))/.test(path))
      .map(({ path }) => [path, /interestHistory/i.test(path) ? { total: 0 } : []]),
  ),
  '/sapi/v1/margin/account': { userAssets: [] },
  '/sapi/v1/margin/isolated/account': { assets: [] },
  '/eapi/v1/marginAccount': { asset: [] },
};

const marginAsset = (asset) => ({ asset, free: '1', locked: '0', borrowed: '0', interest: '0', netAsset: '1' });
const ISOLATED = { assets: [{ symbol: 'ETHUSDT', baseAsset: marginAsset('ETH'), quoteAsset: marginAsset('USDT') }] };

/** Runs each capability inside its declared routes, as a tool does. */
async function readAll(account) {
  const calls = { equity: [], balances: [{}], positions: [{}], openOrders: [{}], fills: [{}], ledger: [MONTH] };
  const results = {};
  for (const [name, args] of Object.entries({
    ...calls,
    keyPermissions: [],
    markets: [],
    tickers: [{}],
    fundingRates: [],
  })) {
    const routes = new Set(binance.routes[name].map(routeId));
    const call = () => withScope({ routes }, () => account[name](...args));
    results[name] = await withDeadline(DEFAULT_TIMING.callMs, () => new Error('The call was late.'), call);
  }
  return results;
}

describe('requests', () => {
  test('the simulated account is whole, but for the spot trades that need a symbol', async () => {
    const { keyPermissions, ...listings } = await readAll(mockAccount().account);
    expect(keyPermissions).toEqual({ canTrade: false, canWithdraw: false });
    expect(Object.keys(listings).filter((name) => !listings[name].complete)).toEqual(['fills', 'ledger']);
    expect(listings.fills.warnings).toEqual([expect.stringMatching(/spot fills only by symbol.*BTCUSDT, ETHUSDT/)]);
    const types = new Set(listings.ledger.items.map(({ type }) => type));
    expect(types).toEqual(new Set(['deposit', 'withdrawal', 'trade', 'fee', 'realized_pnl', 'funding', 'transfer']));
    expect(new Set(listings.ledger.items.map(({ id }) => id)).size).toBe(listings.ledger.items.length);
  });

  test.each([false, true])('go to five hosts and only read (portfolio margin: %s)', async (isPooled) => {
    const hosts = { api: 'API', fapi: 'FUTURES', dapi: 'COIN_FUTURES', eapi: 'OPTIONS', papi: 'PORTFOLIO_MARGIN' };
    const originOf = (prefix) => `http://127.0.0.1:${8000 + Object.keys(hosts).indexOf(prefix.replace('sapi', 'api'))}`;
    const env = Object.fromEntries(
      Object.entries(hosts).map(([prefix, name]) => [`BINANCE_${name}_BASE_URL`, originOf(prefix)]),
    );
    const info = products({ isMarginEnabled: true, isOptionsEnabled: true, isPortfolioMarginRetailEnabled: isPooled });
    const replies = { ...EMPTY_ELSEWHERE, [INFO]: info, '/sapi/v1/margin/isolated/account': ISOLATED };
    const { account, requests } = mockAccount(replies, { env });
    const results = await readAll(account);
    expect(
      Object.values(results)
        .flatMap(({ warnings = [] }) => warnings)
        .join(),
    ).not.toMatch(/are missing \(/);
    expect(requests.filter(({ origin, path }) => origin !== originOf(path.split('/')[1]))).toEqual([]);
    expect(
      requests.filter(({ key, path }) => key && /exchangeInfo|ticker|premiumIndex|fundingInfo/.test(path)),
    ).toEqual([]);
    for (const { path, body } of requests.filter(({ method }) => method !== 'GET')) {
      expect(`${path} ${body}`).toMatch(
        /^\/sapi\/v1\/asset\/get-funding-asset timestamp=\d+&recvWindow=\d+&signature=\w+$/,
      );
    }
    const signed = requests.filter(({ key }) => key).map(({ path }) => path);
    expect(signed.some((path) => path.startsWith('/papi'))).toBe(isPooled);
    expect(signed.some((path) => /^\/[fd]api|margin\/account/.test(path))).toBe(!isPooled);
    const isolated = requests.filter(({ query }) => query.isIsolated === 'TRUE');
    expect(isolated.map(({ path, query }) => `${path} ${query.symbol}`)).toEqual([
      '/sapi/v1/margin/openOrders ETHUSDT',
      '/sapi/v1/margin/myTrades ETHUSDT',
    ]);
  });

  test('a further account signs with its own key, and a refused key is an error', async () => {
    const env = { BINANCE_BOT_API_KEY: 'bot-key-1', BINANCE_BOT_API_SECRET: 'bot-secret-1' };
    const { account, requests } = mockAccount({}, { env, id: 'bot' });
    await expect(account.equity()).rejects.toMatchObject({ code: 'auth', message: expect.stringContaining('-2015') });
    expect(new Set(requests.map(({ key }) => key))).toEqual(new Set(['bot-key-1']));
  });

  test("the key and the signature in a POST's body are redacted when echoed", async () => {
    const echo = (_query, { key, body }) => Response.json({ code: -1022, msg: `${key} ${body}` }, { status: 400 });
    const equity = await mockAccount({ '/sapi/v1/asset/get-funding-asset': echo }).account.equity();
    expect(gaps(equity)).toMatch(/funding balances are missing.*"\[redacted\] timestamp=.*signature=\[redacted\]"/);
  });

  test("a refused time is signed again by Binance's clock", async () => {
    const ahead = () => Date.now() + HOUR;
    const { account } = mockAccount({
      '/api/v3/time': () => ({ serverTime: ahead() }),
      '/sapi/v1/account/apiRestrictions': ({ timestamp }) =>
        ahead() - timestamp > 10_000
          ? refuse(-1021)()
          : {
              enableSpotAndMarginTrading: false,
              enableWithdrawals: false,
              enableFixApiTrade: true,
              enableInternalTransfer: true,
            },
    });
    expect(await account.keyPermissions()).toEqual({ canTrade: true, canWithdraw: true });
  });
});

describe('wallets', () => {
  test('an LD asset counts once, and LDO is a coin', async () => {
    const earn = ['USDT', 'LDO', 'SHIB'].map((asset) => ({ productId: asset, asset, totalAmount: '5' }));
    const { account } = mockAccount({
      '/api/v3/account': spotWallet({ LDUSDT: '5', LDLDO: '5', LDSHIB2: '5', LDO: '7', LDX: '2' }),
      '/sapi/v1/simple-earn/flexible/position': { rows: earn, total: 3 },
    });
    const equity = await account.equity();
    expect(Object.fromEntries(rowsOf(equity, /spot/))).toEqual({ LDO: 7, LDX: 2 });
    expect(Object.fromEntries(rowsOf(equity, /earn_flexible/))).toEqual({ USDT: 5, LDO: 5, SHIB: 5 });
  });

  test('Earn is paged to its total', async () => {
    const rows = Array.from({ length: 130 }, (_, positionId) => ({ positionId, asset: 'DOT', amount: '0.1' }));
    const locked = ({ current, size }) => ({ rows: rows.slice((current - 1) * size, current * size), total: 130 });
    const { account } = mockAccount({ '/sapi/v1/simple-earn/locked/position': locked });
    expect(rowsOf(await account.equity(), /earn_locked/)).toEqual([['DOT', 13]]);
  });

  test('portfolio margin takes off loans and adds both kinds of unrealized profit', async () => {
    const loans = { crossMarginBorrowed: '300', crossMarginInterest: '0.1' };
    const { account } = mockAccount({
      ...EMPTY_ELSEWHERE,
      [INFO]: products({ isPortfolioMarginRetailEnabled: true }),
      '/papi/v1/balance': [
        { asset: 'USDT', totalWalletBalance: '1000', ...loans, umUnrealizedPNL: '20.2', cmUnrealizedPNL: '-5' },
      ],
    });
    const equity = await account.equity();
    expect(equity.complete).toBe(true);
    expect(rowsOf(equity, /margin|futures/)).toEqual([['USDT', 715.1]]);
  });

  test('money that only the overview shows is a value, and leaves the other lists incomplete', async () => {
    const values = { 'Trading Bots': '0.25', 'Copy Trading': '0', 'USDⓈ-M Futures': '1', Earn: '0.5' };
    const { account } = mockAccount({
      [OVERVIEW]: Object.entries(values).map(([walletName, balance]) => ({ walletName, balance })),
      '/sapi/v1/simple-earn/account': { totalAmountInBTC: '0.4' },
    });
    const equity = await account.equity();
    expect(equity.complete).toBe(true);
    expect(equity.items.filter(({ isValueOnly }) => isValueOnly)).toEqual([
      { wallet: 'trading_bots', asset: 'BTC', quantity: 0.25, isValueOnly: true },
      { wallet: 'earn_other', asset: 'BTC', quantity: 0.1, isValueOnly: true },
    ]);
    for (const listing of [await account.balances({}), await account.positions({}), await account.openOrders({})]) {
      expect(listing.complete).toBe(false);
      expect(gaps(listing)).toContain('trading_bots (worth 0.25 BTC)');
    }
  });

  test('-3003 and -11001 mean absent, while -2015 and a stall are named failures', async () => {
    const absent = {
      [INFO]: products({ isMarginEnabled: true }),
      '/sapi/v1/margin/account': refuse(-3003),
      '/sapi/v1/margin/isolated/account': refuse(-11001),
    };
    expect(await mockAccount(absent).account.equity()).toMatchObject({ complete: true, warnings: [] });
    const failing = { '/fapi/v3/account': refuse(-2015, 401), '/dapi/v1/account': () => new Promise(() => {}) };
    const equity = await mockAccount(failing, { timing: { requestMs: 200 } }).account.equity();
    expect(equity.complete).toBe(false);
    expect(gaps(equity)).toMatch(
      /usd_m_futures balances are missing \(auth\).*coin_m_futures balances are missing \(timeout\)/,
    );
    expect(rowsOf(equity, /spot/)).toHaveLength(3);
  });

  test('a product that is off is not asked', async () => {
    const { account, requests } = mockAccount({ [INFO]: products({ isFutureEnabled: false }), [OVERVIEW]: [] });
    expect(await account.positions({})).toMatchObject({ items: [], complete: true });
    expect(requests.filter(({ path }) => !path.startsWith('/sapi'))).toEqual([]);
  });
});

describe('markets, positions and orders', () => {
  const stop = { algoId: 1, orderType: 'STOP_MARKET', algoStatus: 'NEW', side: 'SELL', price: '0', createTime: NOW };

  test('COIN-M contracts become coins by their own size', async () => {
    const position = { entryPrice: '1', liquidationPrice: '0', unRealizedProfit: '0.01' };
    const { account } = mockAccount({
      '/dapi/v1/positionRisk': [
        { ...position, symbol: 'BTCUSD_PERP', positionAmt: '40', markPrice: '80000' },
        { ...position, symbol: 'ETHUSD_PERP', positionAmt: '-40', markPrice: '4000' },
        { ...position, symbol: 'ETHUSD_PERP', positionAmt: '0', markPrice: '0' },
      ],
      '/dapi/v1/openAlgoOrders': [
        { ...stop, symbol: 'BTCUSD_PERP', positionSide: 'LONG', quantity: '20', triggerPrice: '50000' },
      ],
    });
    expect((await account.positions({})).items.filter(({ symbol }) => symbol.endsWith('_PERP'))).toMatchObject([
      { side: 'long', quantity: 0.05, value: 4000, currency: 'BTC', liquidationPrice: null },
      { side: 'short', quantity: 0.1, value: 400, currency: 'ETH' },
    ]);
    expect((await account.openOrders({ symbol: 'BTC/USD:BTC' })).items).toMatchObject([
      { type: 'stop_market', quantity: 0.04, quoteQuantity: 2000, positionSide: 'long', reduceOnly: true },
    ]);
  });

  test('with a read-only key, orders are incomplete only where a TWAP may be running, and stops stay whole', async () => {
    const fee = {
      symbol: 'SOLUSDT',
      incomeType: 'COMMISSION',
      income: '-1',
      asset: 'USDT',
      tranId: '1',
      tradeId: '1',
      time: NOW - 1000,
    };
    const { account, queriesTo } = mockAccount({ '/fapi/v1/income': byTime([fee]) });
    expect(await account.openOrders({ needsOnlyStops: true })).toMatchObject({ complete: true, warnings: [] });
    expect(queriesTo('/fapi/v1/income')).toEqual([]);
    const orders = await account.openOrders({});
    expect([orders.complete, gaps(orders)]).toEqual([false, expect.stringContaining('may be running on SOLUSDT')]);
    expect(await account.openOrders({ symbol: 'ETH/USDT:USDT' })).toMatchObject({ complete: true });
  });

  test('futures stops come from the algo route, and TWAP only with a key that may trade', async () => {
    const readOnly = mockAccount();
    const orders = await readOnly.account.openOrders({ symbol: 'ETH/USDT:USDT' });
    expect(orders.items).toMatchObject([
      { type: 'limit', reduceOnly: false },
      { type: 'stop_market', closesPosition: true, quantity: null, status: 'open' },
    ]);
    expect(gaps(orders)).toContain('TWAP and VP orders only to a key that may trade');
    expect(readOnly.queriesTo('/sapi/v1/algo/futures/openOrders')).toEqual([]);
    const twap = {
      algoId: 7,
      symbol: 'ETHUSDT',
      side: 'BUY',
      totalQty: '4',
      algoType: 'TWAP',
      algoStatus: 'WORKING',
      bookTime: NOW,
    };
    const { account } = mockAccount({
      '/sapi/v1/account/apiRestrictions': {
        enableSpotAndMarginTrading: false,
        enableWithdrawals: false,
        enableFutures: true,
      },
      '/sapi/v1/algo/futures/openOrders': { total: 1, orders: [twap] },
    });
    expect((await account.openOrders({ market: 'futures' })).items.at(-1)).toMatchObject({
      id: '7',
      type: 'twap',
      quantity: 4,
    });
  });

  test('a lot is told from a coin whose name starts with a digit', async () => {
    const bases = ['1000PEPE', '1000000MOG', '1MBABYDOGE', '1INCH'];
    const symbols = bases.map((baseAsset) => ({
      symbol: `${baseAsset}USDT`,
      baseAsset,
      quoteAsset: 'USDT',
      contractType: 'PERPETUAL',
    }));
    const { items } = await mockAccount({ '/fapi/v1/exchangeInfo': { symbols } }).account.markets('futures');
    expect(items.slice(0, 4).map(({ lot }) => lot)).toEqual([
      { asset: 'PEPE', size: 1000 },
      { asset: 'MOG', size: 1e6 },
      { asset: 'BABYDOGE', size: 1e6 },
      undefined,
    ]);
  });

  test('a halted market gives no price', async () => {
    const symbols = ['BTC', 'ETH'].map((baseAsset) => {
      return {
        symbol: `${baseAsset}USDT`,
        baseAsset,
        quoteAsset: 'USDT',
        status: baseAsset === 'BTC' ? 'TRADING' : 'BREAK',
      };
    });
    const { items } = await mockAccount({ '/api/v3/exchangeInfo': { symbols } }).account.tickers({ market: 'spot' });
    expect(items.map(({ symbol }) => symbol)).toEqual(['BTCUSDT']);
  });

  test("one product's market list that fails is named, and hides no other product's rows", async () => {
    const positions = await mockAccount({ '/eapi/v1/exchangeInfo': {} }).account.positions({ symbol: 'ETH' });
    expect(positions).toMatchObject({
      items: [{ symbol: 'ETHUSDT', leverage: 5, marginMode: 'cross' }],
      complete: false,
    });
    expect(gaps(positions)).toContain('options markets are missing');
  });
});

describe('history', () => {
  const income = (incomeType, tranId, amount = '1') => ({
    incomeType,
    tranId,
    tradeId: '',
    symbol: '',
    income: amount,
    asset: 'USDT',
    time: NOW - DAY,
  });
  const entriesOf = ({ items }, wallet) => items.filter((entry) => entry.wallet === wallet);

  test('spot fills are whole for a symbol, past the first 1,000 and within one millisecond', async () => {
    const fills = Array.from({ length: 1200 }, (_, id) => {
      const terms = { price: '1', qty: '1', commission: '0', commissionAsset: 'BNB', isBuyer: true };
      return { id, orderId: id, symbol: 'BTCUSDT', time: NOW - 5 * DAY + Math.floor(id / 3) * 900_000, ...terms };
    });
    const myTrades = (query) => byTime(fills)(query).slice(0, query.limit);
    const { account, queriesTo } = mockAccount({ '/api/v3/myTrades': myTrades });
    const history = await account.fills({ symbol: 'BTCUSDT', market: 'spot' });
    expect(history.complete).toBe(true);
    expect(history.items.map(({ id }) => +id).sort((a, b) => a - b)).toEqual(fills.map(({ id }) => id));
    expect(queriesTo('/api/v3/myTrades').filter(({ startTime, endTime }) => endTime - startTime >= DAY)).toEqual([]);
  });

  test('futures fills are asked for the symbols in the income records', async () => {
    const { account, queriesTo } = mockAccount();
    const history = await account.fills({ market: 'futures' });
    expect(history).toMatchObject({ complete: true, items: { length: 14 } });
    const asked = new Set(queriesTo('/fapi/v1/userTrades').map(({ symbol }) => symbol));
    expect(asked).toEqual(new Set(['BTCUSDT', 'ETHUSDT', 'SOLUSDT']));
  });

  test('income that is only summed is folded by day, with each row in the span counted once', async () => {
    const start = Math.floor(NOW / DAY) * DAY - 5 * DAY + HOUR;
    const at = (time, id, type = 'REALIZED_PNL') => ({ ...income(type, id, '0.1'), time });
    const first = Array.from({ length: 1000 }, (_, id) => at(start + id, id));
    const others = [at(start, 1, 'NEW_KIND'), at(start, 2, 'NEW_KIND')];
    const second = [at(start - 1, 1000), first.at(-1), at(start + HOUR, 1001), at(start + DAY, 1002), ...others];
    const read = (pages) =>
      mockAccount({ '/fapi/v1/income': pages }).account.ledger({ start, end: NOW }, { needsOnlySums: true });
    const { items } = await read(({ page }) => [first, second][page - 1]);
    const folded = items.filter(({ wallet }) => wallet === 'usd_m_futures');
    expect(folded.map(({ type, time, amount }) => [type, time - start, amount])).toEqual([
      ['realized_pnl', 0, 100],
      ['realized_pnl', HOUR, 0.1],
      ['realized_pnl', DAY, 0.1],
      ['other', 0, 0.1],
      ['other', 0, 0.1],
    ]);
    expect(gaps(await read(first))).toContain('Binance repeated a page');
  });

  test('income is paged, rows that share a tranId all count, and an unknown type is named', async () => {
    const rows = Array.from({ length: 600 }, (_, id) => [income('COMMISSION', id), income('REALIZED_PNL', id)]).flat();
    rows.push(
      income('API_REBATE', 1),
      income('INSURANCE_CLEAR', 1),
      income('COIN_SWAP_DEPOSIT', 1),
      income('NEW_KIND', 1),
    );
    const pages = ({ page, limit }) => rows.slice((page - 1) * limit, page * limit);
    const ledger = await mockAccount({ '/fapi/v1/income': pages }).account.ledger(MONTH);
    const entries = entriesOf(ledger, 'usd_m_futures');
    expect(entries).toHaveLength(1204);
    expect(entries.slice(-4).map(({ type }) => type)).toEqual(['fee', 'fee', 'transfer', 'other']);
    expect(gaps(ledger)).toMatch(/the totals may lack them: -?[\d.]+ USDT of "NEW_KIND"\./);
    const repeated = await mockAccount({ '/fapi/v1/income': rows.slice(0, 1000) }).account.ledger(MONTH);
    expect(gaps(repeated)).toContain('repeated a page');
  });

  test('a long span is cut into windows, and says from when it is whole', async () => {
    const { account, queriesTo } = mockAccount();
    const ledger = await account.ledger({ start: NOW - 200 * DAY, end: NOW });
    expect(Math.round((NOW - ledger.wholeFrom) / DAY)).toBe(89);
    expect(queriesTo('/sapi/v1/capital/deposit/hisrec')).toHaveLength(3);
    expect(entriesOf(ledger, null).map(({ type, amount }) => [type, amount])).toEqual([
      ['deposit', 2500],
      ['withdrawal', -600],
    ]);
    expect((await account.ledger(MONTH)).wholeFrom).toBeUndefined();
  });

  test('margin fees and interest are costs, and a loan is not profit', async () => {
    const flow = (type, amount, id) => ({ id, type, amount, asset: 'USDT', timestamp: NOW - DAY });
    const flows = [
      flow('BORROW', '100', 1),
      flow('TRADING_COMMISSION', '0.1', 2),
      flow('TRADING_COMMISSION', '-0.2', 3),
    ];
    const charge = { txId: 9, asset: 'USDT', interest: '0.03', type: 'PERIODIC', interestAccuredTime: NOW - DAY };
    const { account } = mockAccount({
      ...EMPTY_ELSEWHERE,
      [INFO]: products({ isMarginEnabled: true }),
      '/sapi/v1/margin/capital-flow': byTime(flows, ({ timestamp }) => timestamp),
      '/sapi/v1/margin/interestHistory': { rows: [charge], total: 1 },
    });
    expect(entriesOf(await account.ledger(MONTH), 'cross_margin').map(({ type, amount }) => [type, amount])).toEqual([
      ['transfer', 100],
      ['fee', -0.1],
      ['fee', -0.2],
      ['fee', -0.03],
    ]);
  });
});

test("a 403 is the firewall's block, and nothing more is sent", async () => {
  const page = () => new Response('<h1>403 ERROR</h1> Request blocked.', { status: 403 });
  const { account, queriesTo } = mockAccount({ '/fapi/v3/account': page });
  for (const _call of ['first', 'second']) {
    expect(gaps(await account.equity())).toMatch(/usd_m_futures balances are missing \(rate_limited\)/);
  }
  expect(queriesTo('/fapi/v3/account')).toHaveLength(1);
});
