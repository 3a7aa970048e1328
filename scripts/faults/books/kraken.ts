import { SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { futuresAccountRoutes } from '@marketglass/venue-kraken/simulator/futures-account';
import { spotAccountRoutes } from '@marketglass/venue-kraken/simulator/spot-account';
import { NOW } from '../clock.ts';
import { at, type Books, dayByDay, entries, positive, type Raw, reader, THIS_HOUR } from './account.ts';

const V3 = '/derivatives/api/v3';
const SPOT_TYPES: Record<string, string> = { margin: 'realized_pnl', deposit: 'deposit', withdrawal: 'withdrawal' };
const ASSETS: Record<string, string> = { ZUSD: 'USD', XXBT: 'BTC', 'SOL.S': 'SOL' };

/** The one inverse contract is sized in dollars. */
const isInverse = ({ symbol }: Raw) => symbol === 'PI_XBTUSD';

function positionOf(raw: Raw) {
  const [size, entry] = [Number(raw.size), Number(raw.price)];
  const mark = simulatedPrice(isInverse(raw) ? COINS.BTC : COINS.ETH, NOW);
  const gain = size * (isInverse(raw) ? 1 / entry - 1 / mark : mark - entry);
  return {
    symbol: raw.symbol,
    side: raw.side,
    quantity: isInverse(raw) ? size / mark : size,
    entry_price: entry,
    unrealized_pnl: raw.side === 'long' ? gain : -gain,
  };
}

export async function krakenBooks(): Promise<Books> {
  const read = reader({ ...spotAccountRoutes(THIS_HOUR), ...futuresAccountRoutes(THIS_HOUR) });
  const history = (path: string, name: string) =>
    dayByDay((from, to) => read(path, `result.${name}`, { start: (from - 1) / SECOND, end: to / SECOND }));
  const spotCoins = Object.values(ASSETS);
  const [dollars] = await read(`${V3}/accounts`, 'accounts.flex.currencies');
  const [, bitcoin] = await read(`${V3}/accounts`, 'accounts.fi_xbtusd.balances');
  return {
    orders: [
      ...(await read('/0/private/OpenOrders', 'result.open')).map(({ descr, vol }) => ({
        symbol: descr?.pair,
        side: descr?.type,
        [descr?.ordertype === 'limit' ? 'price' : 'trigger_price']: Number(descr?.price),
        quantity: Number(vol),
      })),
      ...(await read(`${V3}/openorders`, 'openOrders')).map((raw) => ({
        id: raw.order_id,
        side: raw.side,
        price: positive(raw.limitPrice),
        trigger_price: positive(raw.stopPrice),
        quantity: Number(raw.unfilledSize) / (isInverse(raw) ? Number(raw.limitPrice) : 1),
      })),
    ],
    positions: (await read(`${V3}/openpositions`, 'openPositions')).map(positionOf),
    balances: [
      ...(await read('/0/private/BalanceEx', 'result')).map((raw, index) => ({
        asset: spotCoins[index],
        total: Number(raw.balance),
      })),
      { asset: 'USD', total: Number(dollars?.quantity) },
      { asset: 'BTC', total: Number(bitcoin) },
    ],
    fills: [...(await history('/0/private/TradesHistory', 'trades')), ...(await read(`${V3}/fills`, 'fills'))].map(
      (raw) => ({
        time: at(raw.pair ? Number(raw.time) * SECOND : Date.parse(String(raw.fillTime))),
        market: raw.pair ? 'spot' : 'perpetual',
        side: raw.side ?? raw.type,
        price: Number(raw.price),
        quantity: Number(raw.size ?? raw.vol),
      }),
    ),
    entries: [
      ...(await history('/0/private/Ledgers', 'ledger')).flatMap((raw) => {
        const [time, asset] = [Number(raw.time) * SECOND, ASSETS[String(raw.asset)]];
        const type = SPOT_TYPES[String(raw.type)] ?? 'other';
        const isNetOfFee = raw.type === 'withdrawal' || raw.type === 'staking';
        const amounts = isNetOfFee
          ? { [type]: Number(raw.amount) - Number(raw.fee) }
          : { [type]: raw.amount, fee: -Number(raw.fee) };
        return entries(time, asset, amounts);
      }),
      ...(await read('/api/history/v3/account-log', 'logs')).flatMap((raw) =>
        entries(Date.parse(String(raw.date)), 'USD', {
          realized_pnl: raw.realized_pnl,
          funding: raw.realized_funding,
          fee: -Number(raw.fee),
        }),
      ),
    ],
  };
}
