import { HISTORY_ROUTES } from '@marketglass/venue-binance/simulator/history';
import { HOLDING_ROUTES } from '@marketglass/venue-binance/simulator/holdings';
import { at, type Books, dayByDay, entries, lower, positive, reader, sideOf } from './account.ts';

const read = reader({ ...HOLDING_ROUTES, ...HISTORY_ROUTES });
const history = (path: string) =>
  dayByDay((startTime, endTime) => read(path, '', { symbol: 'BTCUSDT', startTime, endTime }));

const INCOME_TYPES: Record<string, string> = {
  COMMISSION: 'fee',
  REALIZED_PNL: 'realized_pnl',
  FUNDING_FEE: 'funding',
};

export async function binanceBooks(): Promise<Books> {
  const orders = await Promise.all(
    ['/api/v3/openOrders', '/fapi/v1/openOrders', '/fapi/v1/openAlgoOrders'].map((path) => read(path)),
  );
  const spotFills = await history('/api/v3/myTrades');
  const spot = (await read('/api/v3/account', 'balances')).filter(({ asset }) => asset !== 'LDUSDT');
  const earn = await read('/sapi/v1/simple-earn/flexible/position', 'rows');
  const futures = await read('/fapi/v3/account', 'assets');
  return {
    orders: orders.flat().map((raw) => ({
      id: String(raw.orderId ?? raw.algoId),
      side: lower(raw.side),
      price: positive(raw.price),
      trigger_price: positive(raw.triggerPrice),
      quantity: positive(raw.origQty),
    })),
    positions: (await read('/fapi/v3/positionRisk')).map((raw) => ({
      symbol: raw.symbol,
      side: sideOf(raw.positionAmt),
      quantity: Math.abs(Number(raw.positionAmt)),
      entry_price: Number(raw.entryPrice),
      liquidation_price: Number(raw.liquidationPrice),
      unrealized_pnl: Number(raw.unRealizedProfit),
    })),
    balances: [
      ...spot.map((raw) => ({ asset: raw.asset, total: Number(raw.free) + Number(raw.locked) })),
      ...earn.map((raw) => ({ asset: raw.asset, total: Number(raw.totalAmount) })),
      ...futures.map((raw) => ({ asset: raw.asset, total: Number(raw.walletBalance) })),
    ],
    fills: [...spotFills, ...(await history('/fapi/v1/userTrades'))].map((raw) => ({
      time: at(raw.time),
      symbol: raw.symbol,
      market: raw.side ? 'perpetual' : 'spot',
      side: lower(raw.side ?? (raw.isBuyer ? 'buy' : 'sell')),
      price: Number(raw.price),
      quantity: Number(raw.qty),
      fee: Number(raw.commission),
    })),
    entries: [
      ...spotFills.flatMap((raw) => entries(raw.time, raw.commissionAsset, { fee: -Number(raw.commission) })),
      ...(await history('/fapi/v1/income')).flatMap((raw) =>
        entries(raw.time, raw.asset, { [INCOME_TYPES[String(raw.incomeType)] ?? 'transfer']: raw.income }),
      ),
      ...(await history('/sapi/v1/capital/deposit/hisrec')).flatMap((raw) =>
        entries(raw.insertTime, raw.coin, { deposit: raw.amount }),
      ),
      ...(await history('/sapi/v1/capital/withdraw/history')).flatMap((raw) =>
        entries(Date.parse(`${raw.applyTime}Z`), raw.coin, {
          withdrawal: -Number(raw.amount) - Number(raw.transactionFee),
        }),
      ),
    ],
  };
}
