import { SECOND } from '@marketglass/core/time';
import { HISTORY_ROUTES } from '@marketglass/venue-bybit/simulator/history';
import { HOLDING_ROUTES } from '@marketglass/venue-bybit/simulator/holdings';
import { at, type Books, dayByDay, entries, lower, positive, type Raw, reader } from './account.ts';

const read = reader({ ...HOLDING_ROUTES, ...HISTORY_ROUTES });

async function inEveryCategory(path: string): Promise<Raw[]> {
  const lists = ['spot', 'linear', 'inverse'].map((category) =>
    read(path, 'result.list', { category, settleCoin: 'USDT' }),
  );
  return (await Promise.all(lists)).flat();
}

const history = (path: string) =>
  dayByDay((startTime, endTime) => read(path, 'result.list', { category: 'linear', startTime, endTime }));

/** An inverse contract is sized in dollars. */
const inCoins = ({ symbol }: Raw, size: unknown, price: unknown) =>
  Number(size) / (symbol === 'BTCUSD' ? Number(price) : 1);

export async function bybitBooks(): Promise<Books> {
  const wallets = await Promise.all([
    read('/v5/account/wallet-balance', 'result.list.0.coin', { accountType: 'UNIFIED' }),
    read('/v5/asset/transfer/query-account-coins-balance', 'result.balance'),
    read('/v5/earn/position', 'result.list', { category: 'FlexibleSaving' }),
  ]);
  const deposits = await dayByDay((from, to) =>
    read('/v5/asset/fundinghistory', 'result.list', { createTimeFrom: from / SECOND, createTimeTo: to / SECOND }),
  );
  return {
    orders: (await inEveryCategory('/v5/order/realtime')).map((raw) => ({
      id: raw.orderId,
      side: lower(raw.side),
      price: positive(raw.price),
      trigger_price: positive(raw.triggerPrice),
      quantity: inCoins(raw, raw.qty, raw.price),
    })),
    positions: (await inEveryCategory('/v5/position/list')).map((raw) => ({
      symbol: raw.symbol,
      side: raw.side === 'Buy' ? 'long' : 'short',
      quantity: inCoins(raw, raw.size, raw.markPrice),
      entry_price: Number(raw.avgPrice),
      liquidation_price: positive(raw.liqPrice),
      unrealized_pnl: Number(raw.unrealisedPnl),
    })),
    balances: wallets.flat().map((raw) => ({ asset: raw.coin, total: Number(raw.walletBalance ?? raw.amount) })),
    fills: (await history('/v5/execution/list'))
      .filter(({ execType }) => execType === 'Trade')
      .map((raw) => ({
        time: at(raw.execTime),
        symbol: raw.symbol,
        market: 'perpetual',
        side: lower(raw.side),
        price: Number(raw.execPrice),
        quantity: Number(raw.execQty),
        fee: Number(raw.execFee),
      })),
    entries: [
      ...(await history('/v5/account/transaction-log')).flatMap((raw) =>
        entries(raw.transactionTime, raw.currency, {
          realized_pnl: raw.cashFlow,
          funding: raw.funding,
          fee: -Number(raw.fee),
        }),
      ),
      ...deposits.flatMap((raw) => entries(Number(raw.createTime) * SECOND, raw.currency, { deposit: raw.txnAmt })),
    ],
  };
}
