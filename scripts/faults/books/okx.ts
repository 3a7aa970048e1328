import { accountRoutes } from '@marketglass/venue-okx/simulator/account';
import { historyRoutes } from '@marketglass/venue-okx/simulator/history';
import { at, type Books, dayByDay, entries, positive, type Raw, reader, sideOf, TODAY } from './account.ts';

/** The inverse contract is worth 10 dollars. */
function inCoins({ instId }: Raw, contracts: unknown, price: unknown): number {
  const size = instId === 'BTC-USDT-SWAP' ? 0.01 : instId === 'ETH-USD-SWAP' ? 10 / Number(price) : 1;
  return Math.abs(Number(contracts)) * size;
}

const FUNDING_WALLET_TYPES: Record<string, string> = { 1: 'deposit', 2: 'withdrawal' };

export async function okxBooks(): Promise<Books> {
  const read = reader({ ...accountRoutes(TODAY), ...historyRoutes(TODAY) });
  const history = (path: string) => dayByDay((begin, end) => read(path, 'data', { instType: 'SWAP', begin, end }));
  const orders = await Promise.all([
    read('trade/orders-pending', 'data'),
    read('trade/orders-algo-pending', 'data', { ordType: 'conditional,trigger' }),
  ]);
  const wallets = await Promise.all([
    read('account/balance', 'data.0.details'),
    read('asset/balances', 'data'),
    read('finance/savings/balance', 'data'),
  ]);
  return {
    orders: orders.flat().map((raw) => ({
      id: raw.ordId ?? raw.algoId,
      side: raw.side,
      price: positive(raw.px),
      trigger_price: positive(raw.slTriggerPx || raw.triggerPx),
      quantity: inCoins(raw, raw.sz, raw.px),
    })),
    positions: (await read('account/positions', 'data')).map((raw) => ({
      symbol: raw.instId,
      side: sideOf(raw.pos),
      quantity: inCoins(raw, raw.pos, raw.markPx),
      entry_price: Number(raw.avgPx),
      liquidation_price: Number(raw.liqPx),
      unrealized_pnl: Number(raw.upl),
    })),
    balances: wallets.flat().map((raw) => ({ asset: raw.ccy, total: Number(raw.cashBal ?? raw.bal ?? raw.amt) })),
    fills: (await history('trade/fills-history')).map((raw) => ({
      time: at(raw.fillTime),
      symbol: raw.instId,
      market: 'perpetual',
      side: raw.side,
      price: Number(raw.fillPx),
      quantity: inCoins(raw, raw.fillSz, raw.fillPx),
      fee: -Number(raw.fee),
    })),
    entries: [
      ...(await history('account/bills-archive')).flatMap((raw) =>
        entries(raw.ts, raw.ccy, { [raw.type === '8' ? 'funding' : 'realized_pnl']: raw.pnl, fee: raw.fee }),
      ),
      ...(await read('asset/bills-history', 'data')).flatMap((raw) =>
        entries(raw.ts, raw.ccy, { [FUNDING_WALLET_TYPES[String(raw.type)] ?? 'transfer']: raw.balChg }),
      ),
    ],
  };
}
