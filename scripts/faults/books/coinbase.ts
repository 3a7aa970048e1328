import { accountRoutes } from '@marketglass/venue-coinbase/simulator/account';
import { at, type Books, entries, listOf, lower, type Raw, reader, THIS_HOUR } from './account.ts';

const BROKERAGE = '/api/v3/brokerage';
const CONTRACT_SIZES: Record<string, number> = { BIT: 0.01, ET: 0.1 };
const OUTSIDE_MOVES = ['fiat_deposit', 'fiat_withdrawal', 'send'];

const inCoins = ({ product_id: id }: Raw, size: unknown) =>
  Number(size) * (CONTRACT_SIZES[id?.split('-')[0] ?? ''] ?? 1);

export async function coinbaseBooks(): Promise<Books> {
  const read = reader(accountRoutes(THIS_HOUR));
  const orders = await Promise.all(
    ['OPEN', 'QUEUED'].map((status) =>
      read(`${BROKERAGE}/orders/historical/batch`, 'orders', { order_status: status }),
    ),
  );
  const wallets = await read('/v2/accounts', 'data');
  const moves = await Promise.all(
    wallets.map(({ id }) => read(`/v2/accounts/${id}/transactions`, 'data', { limit: 1000 })),
  );
  const [futuresCash] = await read(`${BROKERAGE}/cfm/balance_summary`, 'balance_summary.cfm_usd_balance');
  const fills = await read(`${BROKERAGE}/orders/historical/fills`, 'fills', { limit: 1000 });
  return {
    orders: orders.flat().map((raw) => {
      const [terms] = listOf(raw.order_configuration);
      return {
        id: raw.order_id,
        side: lower(raw.side),
        price: Number(terms?.limit_price),
        quantity: inCoins(raw, terms?.base_size),
      };
    }),
    positions: (await read(`${BROKERAGE}/cfm/positions`, 'positions')).map((raw) => ({
      symbol: raw.product_id,
      side: lower(raw.side),
      quantity: inCoins(raw, raw.number_of_contracts),
      entry_price: Number(raw.avg_entry_price),
      unrealized_pnl: Number(raw.unrealized_pnl),
    })),
    balances: [
      ...wallets.map(({ balance }) => ({ asset: balance?.currency, total: Number(balance?.amount) })),
      { asset: 'USD', total: Number(futuresCash) },
    ],
    fills: fills.map((raw) => ({
      time: at(Date.parse(String(raw.trade_time))),
      symbol: raw.product_id,
      market: 'spot',
      side: lower(raw.side),
      price: Number(raw.price),
      quantity: Number(raw.size) / (raw.size_in_quote ? Number(raw.price) : 1),
      fee: Number(raw.commission),
    })),
    entries: [
      ...fills.flatMap((raw) => entries(Date.parse(String(raw.trade_time)), 'USD', { fee: -Number(raw.commission) })),
      ...moves
        .flat()
        .filter(({ type }) => OUTSIDE_MOVES.includes(String(type)))
        .flatMap(({ created_at: time, amount }) => {
          const type = Number(amount?.amount) > 0 ? 'deposit' : 'withdrawal';
          return entries(Date.parse(String(time)), amount?.currency, { [type]: amount?.amount });
        }),
    ],
  };
}
