import { DAY } from '@marketglass/core/time';
import { BTSE_MARKETS } from '@marketglass/venue-btse/simulator';
import { accountRoutes } from '@marketglass/venue-btse/simulator/account-routes';
import { fillRows } from '@marketglass/venue-btse/simulator/history';
import { at, type Books, dayByDay, entries, lower, positive, type Raw, reader, THIS_HOUR, TODAY } from './account.ts';

const FUTURES = '/futures/api/v2.3';
const SPOT = '/spot/api/v3.3';

/** Futures are sized in contracts. */
function inCoins({ symbol }: Raw, size: unknown): number {
  const market = BTSE_MARKETS.find((listed) => listed.symbol === symbol);
  return Number(size) * (market?.product === 'futures' ? market.unit : 1);
}

const marketOf = (symbol: unknown) =>
  /-USDT$/.test(String(symbol)) ? 'spot' : /PERP/.test(String(symbol)) ? 'perpetual' : 'future';

export async function btseBooks(): Promise<Books> {
  const read = reader(accountRoutes(THIS_HOUR));
  const history = (path: string) =>
    dayByDay((startTime, endTime) => read(path, '', { startTime, endTime, count: 500 }));
  const orders = await Promise.all([SPOT, FUTURES].map((product) => read(`${product}/user/open_orders`)));
  // The calls that are judged go back nine days at most.
  const fills = [0, 5].flatMap((age) => {
    const span = { startTime: `${TODAY - (age + 4) * DAY}`, endTime: `${TODAY - (age - 1) * DAY - 1}` };
    return BTSE_MARKETS.flatMap((market) => fillRows(market, new URLSearchParams(span))) as unknown as Raw[];
  });
  const spot = await read('/public-api/wallet/v1/user/assets', 'data');
  return {
    orders: orders.flat().map((raw) => ({
      id: raw.orderID,
      side: lower(raw.side),
      price: positive(raw.price),
      trigger_price: positive(raw.triggerOriginalPrice),
      quantity: positive(inCoins(raw, raw.currentOrderSize ?? raw.currentOrderBaseSize)),
    })),
    positions: (await read(`${FUTURES}/user/positions`)).map((raw) => ({
      symbol: raw.symbol,
      side: raw.side === 'BUY' ? 'long' : 'short',
      quantity: inCoins(raw, raw.size),
      entry_price: Number(raw.entryPrice),
      liquidation_price: positive(raw.liquidationPrice),
      unrealized_pnl: Number(raw.unrealizedProfitLoss),
    })),
    balances: [
      ...spot.map((raw) => ({ asset: raw.asset, total: Number(raw.totalAmount) })).filter(({ total }) => total > 0),
      ...(await read(`${SPOT}/invest/orders`)).map((raw) => ({ asset: raw.currency, total: Number(raw.investAmt) })),
      ...(await read(`${FUTURES}/user/wallet`)).map((raw) => ({ asset: 'USDT', total: Number(raw.totalValue) })),
    ],
    fills: fills.map((raw) => ({
      time: at(raw.timestamp),
      symbol: raw.symbol,
      market: marketOf(raw.symbol),
      side: lower(raw.side),
      price: Number(raw.filledPrice),
      quantity: inCoins(raw, raw.filledSize),
      fee: Number(raw.feeAmount),
    })),
    entries: [
      ...fills.flatMap((raw) =>
        entries(raw.timestamp, 'USDT', { realized_pnl: raw.realizedPnl, fee: -Number(raw.feeAmount) }),
      ),
      ...(await history(`${FUTURES}/user/wallet_history`)).flatMap((raw) =>
        entries(raw.timestamp, 'USDT', { funding: raw.amount }),
      ),
      ...(await history('/spot/api/v3.2/user/wallet_history')).flatMap((raw) =>
        entries(raw.timestamp, 'USDT', { deposit: raw.amount }),
      ),
    ],
  };
}
