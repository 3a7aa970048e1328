import { DAY } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, envelope, F, M, position, refuse, S, stopOrder, W, withOrders } from './support.ts';

const timestamp = Date.now() - DAY;
const IN_USDT = { currency: 'USDT', period: '3d' };

const fill = (fields = {}) => ({
  ...{ tradeId: 't', orderId: 'o', timestamp, symbol: 'BTC-PERP', side: 'SELL', filledPrice: 60_000, filledSize: 100 },
  ...{ contractSize: 0.00001, feeAmount: 0.3, feeCurrency: 'USDT', realizedPnl: 12, ...fields },
});
const futuresEntry = (type, netAmount, fields = {}) => ({
  ...{ transactionRef: type, transactionTime: timestamp, walletName: 'CROSS@', type, status: 'COMPLETED' },
  ...{ asset: 'USDT', netAmount, description: 'BTC-PERP', ...fields },
});
const spotEntry = (type, amount, status = 'COMPLETED') => ({
  orderId: `${type} ${status}`,
  timestamp,
  type,
  status,
  currency: 'USDT',
  amount,
});

const withLedger = (fills, cross, spot = [], spotFills = []) =>
  btse({
    [`${F}/user/trade_history`]: fills,
    [`${S}/user/trade_history`]: spotFills,
    [`${F}/user/wallet_history`]: [],
    '/spot/api/v3.2/user/wallet_history': spot,
    [`${W}/walletHistory`]: ({ query }) => (query.walletType === 'CROSS' ? envelope(cross) : undefined),
  });

test("profit is counted once, from the fills, and a withdrawal's sign does not matter", async () => {
  const { call } = await withLedger(
    [fill()],
    [futuresEntry('REALIZED_PNL', '12'), futuresEntry('FUNDING', '-0.5'), futuresEntry('TRANSFER_IN', '900')],
    [spotEntry('Deposit', 400), spotEntry('Deposit', 55, 'PENDING'), spotEntry('Withdraw', 70)],
  );
  expect(await call('btse_get_pnl', IN_USDT)).toMatchObject({
    ...{ realized_pnl: 12, fees_paid: 0.3, funding_paid: 0.5, net_pnl: 11.2, deposits: 400, withdrawals: 70 },
    complete: false,
    warnings: expect.arrayContaining([expect.stringContaining('coins that you no longer hold')]),
  });
  const { entries } = await call('btse_get_ledger', { period: '3d', type: 'funding' });
  expect(records(entries)).toMatchObject([{ amount: -0.5, symbol: 'BTC-PERP' }]);
});

test('the spot fees of each held coin count once, and so does a rebate', async () => {
  const spotFill = fill({ tradeId: 's', symbol: 'BTC-USD', feeAmount: 2, realizedPnl: undefined });
  const { call, sentTo } = await withLedger([fill()], [], [spotEntry('spot trading fee rebate', 0.5)], [spotFill]);
  const result = await call('btse_get_pnl', IN_USDT);
  expect(result).toMatchObject({ realized_pnl: 12, fees_paid: 1.8, net_pnl: 10.2 });
  expect(result.warnings.join()).not.toContain('or their profit');
  const asked = sentTo(`${S}/user/trade_history`).map(({ query }) => query.symbol);
  expect(asked.sort()).toEqual(['BTC-USDT', 'DOGE-USDT', 'ETH-USDT', 'SOL-USDT', 'XRP-USDT']);
});

test.each([
  ['an entry is of an unknown type', [], [futuresEntry('NEW_KIND', '-4')], '-4 USDT of "new_kind"'],
  ['fills are refused', refuse(403, -1, 'Forbidden'), [], 'Futures profit and fees are missing'],
  ['the wallet has profit with no fill', [], [futuresEntry('REALIZED_PNL', '12')], 'there are no fills'],
  ['a fill has no profit', [fill({ realizedPnl: undefined })], [], 'or their profit'],
  ['there was a liquidation', [fill()], [futuresEntry('LIQUIDATION', '-50')], 'Liquidation entries'],
])('profit is incomplete when %s', async (_name, fills, cross, warning) => {
  const result = await (await withLedger(fills, cross)).call('btse_get_pnl', IN_USDT);
  expect([result.complete, result.warnings.join()]).toEqual([false, expect.stringContaining(warning)]);
});

const holding = (positions, replies = {}) =>
  btse({
    ...withOrders([], []),
    [`${S}/invest/orders`]: [],
    [`${W}/assets`]: envelope([{ asset: 'USDT', totalAmount: '50', availableAmount: '20' }]),
    [`${F}/user/positions`]: positions,
    [`${F}/user/wallet`]: [
      {
        ...{ wallet: 'CROSS@', totalValue: 1000, marginBalance: 1003, availableBalance: 900, unrealisedProfitLoss: 3 },
        assets: [{ currency: 'USDT', balance: 1000 }],
      },
    ],
    ...replies,
  });

test('net worth holds the unrealized profit once', async () => {
  const result = await (await holding([position()])).call('btse_get_portfolio', { currency: 'USDT' });
  expect(result).toMatchObject({ net_worth: 1053, unrealized_pnl: 3, complete: true });
});

test('earn is in net worth, and is named when it cannot be read', async () => {
  const orders = [10, 0.5].map((investAmt, id) => ({ id, currency: 'USDT', investAmt, interestEarned: 3 }));
  const { call } = await holding([], { [`${S}/invest/orders`]: orders });
  expect(await call('btse_get_portfolio', { currency: 'USDT' })).toMatchObject({ net_worth: 1063.5, complete: true });
  const { balances } = await call('btse_get_wallet_balance', { wallet: 'earn' });
  expect(records(balances)).toMatchObject([{ wallet: 'earn', asset: 'USDT', total: 10.5 }]);
  const refused = await holding([], { [`${S}/invest/orders`]: refuse(403, -1, 'Forbidden') });
  const result = await refused.call('btse_get_portfolio', { currency: 'USDT' });
  expect(result).toMatchObject({ net_worth: 1053, complete: false });
  expect(result.warnings.join()).toContain('Earn balances are missing');
});

test('alerts name a costly funding rate, and a stop that lies beyond liquidation', async () => {
  async function tickers(_request, simulated) {
    const { data } = await (await simulated()).json();
    return envelope(data.map((row) => ({ ...row, fundingRate: '0.001', fundingIntervalMinutes: 480 })));
  }
  const replies = { ...withOrders([], [stopOrder({ triggerPrice: 29_000 })]), [`${M}/ticker/24hr`]: tickers };
  const { alerts } = await (await holding([position()], replies)).call('btse_get_portfolio');
  expect(alerts).toEqual([
    'The BTC-PERP long on btse has no stop before its liquidation price.',
    'The BTC-PERP long on btse pays funding at 110% a year.',
  ]);
});

test('a position in a wallet that BTSE does not list makes net worth incomplete', async () => {
  const { call } = await holding([position({ walletName: 'VIRTUAL|1@BTC-PERP-USDT#1' })]);
  const result = await call('btse_get_portfolio', { currency: 'USDT' });
  expect([result.complete, result.warnings.join()]).toEqual([
    false,
    expect.stringContaining('BTC-PERP may be missing'),
  ]);
});

test('a position in lots is exposure to the coin', async () => {
  const lot = {
    symbol: '1KPEPE-PERP-USDT',
    tradeCurrency: '1KPEPE-PERP',
    type: 'FuturesPerpetual',
    baseCurrency: '1KPEPE',
    quoteCurrency: 'USDT',
    contractSize: '10',
  };
  async function markets(_request, simulated) {
    const { data } = await (await simulated()).json();
    return envelope({ symbols: [...data.symbols, lot] });
  }
  const held = position({ symbol: '1KPEPE-PERP', positionId: lot.symbol, size: 3, contractSize: 10 });
  const { exposure } = await (await holding([held], { [`${M}/markets`]: markets })).call('btse_get_portfolio');
  expect(records(exposure).find(({ asset }) => asset === 'PEPE')).toMatchObject({ long: 30_000 });
});
