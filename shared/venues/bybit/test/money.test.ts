import { DAY } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { connectBybit, listed, ok, refused } from './harness.ts';

const end = Math.floor(Date.now() / DAY) * DAY;
const lastDays = (days) => ({ start: end - days * DAY, end });
const summary = ({ items }) => items.map(({ wallet, asset, quantity }) => `${wallet} ${quantity} ${asset}`);
const inMode = (unifiedMarginStatus) => () => ok({ unifiedMarginStatus, marginMode: 'REGULAR_MARGIN' });
const overviewOf = (accountType, totalEquity, coins = {}) => ({
  accountType,
  totalEquity,
  valuationCurrency: 'USD',
  coinDetail: Object.entries(coins).map(([coin, equity]) => ({ coin, equity })),
});
const wallet = ({ accountType }) =>
  ok({
    list: [{ accountType, coin: [{ coin: 'USDT', walletBalance: '100', equity: accountType === 'SPOT' ? '' : '70' }] }],
  });
const logRow = (type, amounts, category = 'linear') => ({
  id: 'same',
  transactionTime: String(end - 1),
  type,
  category,
  currency: 'USDT',
  ...{ tradeId: '', symbol: '', side: '', funding: '', fee: '', cashBalance: '' },
  ...amounts,
});

test('wallets seen only in the overview are added, and those with their own routes count once', async () => {
  const { read } = await connectBybit({
    'account/wallet-balance': wallet,
    'asset/asset-overview': () =>
      listed([
        overviewOf('UnifiedTradingAccount', '70', { USDT: '70' }),
        overviewOf('FundingAccount', '650', { USDT: '650' }),
        overviewOf('Earn', '2000', { USDT: '1800', ETH: '0.1' }),
        overviewOf('CryptoLoans', '500', { BTC: '0.01', USDT: '-300' }),
        overviewOf('TradingBot', '42', { USDT: '42' }),
        overviewOf('Alpha', '9'),
      ]),
  });
  const equity = await read('equity');
  expect(summary(equity).sort()).toEqual([
    'alpha 9 USD',
    'crypto_loans -300 USDT',
    'crypto_loans 0.01 BTC',
    'earn 0.1 ETH',
    'earn 1800 USDT',
    'funding 650 USDT',
    'trading_bot 42 USD',
    'unified 70 USDT',
  ]);
  expect(equity.items.filter(({ isValueOnly }) => isValueOnly).map((row) => row.wallet)).toEqual([
    'trading_bot',
    'alpha',
  ]);
  expect(equity.complete).toBe(true);
  expect(await read('positions', {})).toMatchObject({
    complete: false,
    warnings: [expect.stringContaining('TradingBot')],
  });
});

test.each([
  ['earn/position', () => refused(10005), /Earn balances are missing \(permission\)/],
  ['asset/asset-overview', () => new Response('', { status: 404 }), /other wallets .* are missing/],
  [
    'asset/transfer/query-account-coins-balance',
    () => new Promise(() => {}),
    /funding balances are missing \(timeout\)/,
  ],
  ['account/info', () => ok({}), /contract wallet may be missing/],
])('when %s fails, it is named and the unified wallet remains', async (path, answer, warning) => {
  const { read } = await connectBybit(
    { 'account/wallet-balance': wallet, [path]: answer },
    { timing: { requestMs: 400 } },
  );
  const equity = await read('equity');
  expect(summary(equity)).toContain('unified 70 USDT');
  expect(equity).toMatchObject({ complete: false, warnings: [expect.stringMatching(warning)] });
});

test.each([
  [4, ['unified 70 USDT', 'contract 70 USDT'], true],
  [1, ['spot 100 USDT', 'contract 70 USDT'], false],
])('account mode %i has a contract wallet and its log', async (status, wallets, complete) => {
  const { read } = await connectBybit({
    'account/info': inMode(status),
    'account/wallet-balance': wallet,
    'account/contract-transaction-log': () => listed([logRow('TRADE', { change: '5', cashFlow: '5' }, 'inverse')]),
  });
  expect(summary(await read('equity')).slice(0, 2)).toEqual(wallets);
  const ledger = await read('ledger', lastDays(1));
  expect(ledger.items).toContainEqual(expect.objectContaining({ wallet: 'contract', type: 'realized_pnl', amount: 5 }));
  expect([ledger.complete, (await read('openOrders', {})).complete]).toEqual([complete, complete]);
});

test('log rows are split by field, and rows that share an id are all kept', async () => {
  const rows = [
    logRow('SETTLEMENT', { cashFlow: '12', funding: '-0.5', fee: '0.1', change: '11.4' }),
    logRow('TRADE', { cashFlow: '-900', funding: '', fee: '-0.2', change: '-899.8' }, 'spot'),
    logRow('TRANSFER_IN', { cashFlow: '400', change: '400' }, ''),
    logRow('INTEREST', { cashFlow: '', change: '-0.3' }, ''),
    logRow('NOVELTY', { cashFlow: '7', change: '7' }, ''),
  ];
  const { read } = await connectBybit({
    'account/transaction-log': () => listed(rows),
    'asset/fundinghistory': () => listed([]),
  });
  const { items, warnings, complete } = await read('ledger', lastDays(1));
  expect(items.map(({ type, amount }) => `${type} ${amount}`)).toEqual([
    'realized_pnl 12',
    'funding -0.5',
    'fee -0.1',
    'trade -900',
    'fee 0.2',
    'transfer 400',
    'fee -0.3',
    'other 7',
  ]);
  expect(new Set(items.map(({ id }) => id)).size).toBe(8);
  expect({ warnings, complete }).toEqual({ warnings: [expect.stringContaining('NOVELTY')], complete: false });
});

test('the funding wallet gives deposits and withdrawals, and is asked in seconds', async () => {
  const rows = [
    ['Deposit', 'Deposit', 'I'],
    ['Withdraw', 'Internal Transfer', 'O'],
    ['Fiat', 'P2P Purchase', 'I'],
    ['Transfer out', 'Transfer to Unified Trading Account', 'O'],
    ['Earn', 'Easy Earn | Flexible Subscription', 'O'],
    ['Crypto Loans', 'Repay Principal and Interest', 'O'],
  ].map(([showBusiTypeEn, descriptionEn, ioDirection]) => ({
    showBusiTypeEn,
    descriptionEn,
    ioDirection,
    currency: 'USDT',
    txnAmt: '5',
    afterAmt: '5',
    createTime: String(end / 1000 - 1),
  }));
  const { read, sentTo } = await connectBybit({
    'account/transaction-log': () => listed([]),
    'asset/fundinghistory': () => listed(rows),
  });
  const { items } = await read('ledger', lastDays(1));
  expect(items.map(({ type, amount }) => `${type} ${amount}`)).toEqual([
    'deposit 5',
    'withdrawal -5',
    'deposit 5',
    'transfer -5',
    'transfer -5',
    'transfer -5',
  ]);
  expect(sentTo('asset/fundinghistory')).toEqual([
    { createTimeFrom: String((end - DAY) / 1000), createTimeTo: String(end / 1000), limit: '100' },
  ]);
});

test('a span is read in weeks, and a week that fails says from when the rest is whole', async () => {
  const { start } = lastDays(20);
  const { read, sentTo } = await connectBybit({
    'account/transaction-log': (query) => (+query.startTime === start ? refused(10005) : undefined),
  });
  const { items, complete, wholeFrom } = await read('ledger', lastDays(20));
  const weeks = sentTo('account/transaction-log').filter(({ cursor }) => !cursor);
  expect(weeks.map((query) => [query.startTime, query.endTime].map((time) => (time - start) / DAY))).toEqual([
    [14, 20],
    [7, 14],
    [0, 7],
  ]);
  expect([complete, wholeFrom]).toEqual([false, start + 7 * DAY]);
  expect(items.filter(({ type }) => type === 'realized_pnl')).toHaveLength(13);
});

test('nothing older than two years is asked for, and the result says so', async () => {
  const { read, sentTo } = await connectBybit();
  const { complete, wholeFrom, warnings } = await read('ledger', { start: end - 900 * DAY, end: end - 725 * DAY });
  expect({ complete, warnings }).toEqual({ complete: false, warnings: [expect.stringContaining('two years')] });
  expect(Math.round((Date.now() - wholeFrom) / DAY)).toBe(729);
  expect(sentTo('account/transaction-log').map(({ startTime }) => +startTime)).toEqual([wholeFrom]);
});

test('the simulated account has a whole portfolio and profit', async () => {
  const { call } = await connectBybit();
  expect(await call('bybit_get_portfolio')).toMatchObject({ complete: true, net_worth: expect.any(Number) });
  expect(await call('bybit_get_pnl')).toMatchObject({ complete: true, net_pnl: expect.any(Number) });
});
