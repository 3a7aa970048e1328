import { isClassic, OPEN_ORDERS, PAST_ORDERS } from '@marketglass/venue-bitget/simulator';
import { classicRoutes, earnRoutes } from '@marketglass/venue-bitget/simulator/classic-routes';
import { positions, type SimulatedOrder } from '@marketglass/venue-bitget/simulator/holdings';
import { ledgerRoutes } from '@marketglass/venue-bitget/simulator/ledger-routes';
import { unifiedRoutes } from '@marketglass/venue-bitget/simulator/unified-routes';
import type { Row } from '../judge/answer.ts';
import { at, type Books, dayByDay, entries, positive, reader } from './account.ts';

const read = reader({ ...classicRoutes, ...earnRoutes, ...ledgerRoutes, ...unifiedRoutes('hedge_mode') });
const history = (path: string, place: string, query = {}) =>
  dayByDay((from, endTime) => read(path, place, { startTime: from - 1, endTime, limit: 100, ...query }));

/** Coin-margined contracts are sized in dollars. */
const inCoins = (category: string, size: string, price: string) =>
  Number(size) / (category === 'COIN-FUTURES' ? Number(price) : 1);

function orderOf({ orderId, category, symbol, side, size, price, plan, time }: SimulatedOrder): Row {
  const isTriggered = plan && ['trigger', 'trailing', 'stop_loss', 'take_profit'].includes(plan);
  const level = plan === 'twap' ? {} : { [isTriggered ? 'trigger_price' : 'price']: Number(price) };
  return {
    id: orderId,
    symbol,
    side,
    ...level,
    quantity: positive(inCoins(category, size, price)),
    created_at: at(time),
  };
}

async function balancesOf(isUnified: boolean): Promise<Row[]> {
  const futures = ['USDT', 'USDC', 'COIN'].map(
    (kind) => ['/api/v2/mix/account/accounts', 'data', { productType: `${kind}-FUTURES` }] as const,
  );
  const wallets = await Promise.all([
    read('/api/v2/earn/account/assets', 'data'),
    read(`/api/v${isUnified ? 3 : 2}/account/funding-assets`, 'data'),
    ...(isUnified ? [read('/api/v3/account/assets', 'data.assets')] : [read('/api/v2/spot/account/assets', 'data')]),
    ...(isUnified ? [] : futures.map((route) => read(...route))),
  ]);
  // Bitget's totals count open profit.
  return wallets.flat().map((raw) => ({
    asset: raw.coin ?? raw.marginCoin,
    total: Number(raw.equity ?? raw.accountEquity ?? raw.amount ?? Number(raw.available) + Number(raw.frozen)),
  }));
}

async function classicEntries(): Promise<Row[]> {
  const spot = await history('/api/v2/spot/account/bills', 'data');
  const futures = await history('/api/v2/mix/account/bill', 'data.bills', { productType: 'USDT-FUTURES' });
  const spotTypes: Record<string, string> = { deposit: 'deposit', withdraw: 'withdrawal' };
  return [
    ...spot.flatMap((raw) =>
      entries(raw.cTime, raw.coin, {
        [spotTypes[String(raw.businessType)] ?? 'trade']: raw.size,
        fee: raw.groupType === 'transaction' && raw.fees,
      }),
    ),
    ...futures.flatMap((raw) => {
      const type = raw.businessType === 'contract_settle_fee' ? 'funding' : 'realized_pnl';
      return entries(raw.cTime, raw.coin, { [type]: raw.amount, fee: raw.fee });
    }),
  ];
}

export async function bitgetBooks(isUnified: boolean): Promise<Books & { pastOrders: Row[] }> {
  const isHeld = (held: Parameters<typeof isClassic>[0]) => isUnified || isClassic(held);
  const past = PAST_ORDERS.filter(isHeld);
  return {
    orders: OPEN_ORDERS.filter(isHeld).map(orderOf),
    // A unified account forgets a canceled order after two hours.
    pastOrders: past.filter(({ status }) => !isUnified || status === 'filled').map(orderOf),
    positions: positions()
      .filter(isHeld)
      .map(({ category, side, entry, pnl, row }) => ({
        symbol: row.symbol,
        side,
        quantity: inCoins(category, row.total, row.markPrice),
        entry_price: Number(entry),
        liquidation_price: Number(row.liquidationPrice),
        unrealized_pnl: Number(pnl),
      })),
    balances: await balancesOf(isUnified),
    fills: past
      .filter(({ status }) => status === 'filled')
      .map(({ category, symbol, side, size, price, fee, time }) => ({
        time: at(time),
        symbol,
        market: category === 'SPOT' ? 'spot' : 'perpetual',
        side,
        price: Number(price),
        quantity: inCoins(category, size, price),
        fee,
      })),
    entries: await classicEntries(),
  };
}
