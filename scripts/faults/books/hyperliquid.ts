import { historyHandlers } from '@marketglass/venue-hyperliquid/simulator/history';
import { holdingHandlers } from '@marketglass/venue-hyperliquid/simulator/holdings';
import { at, type Books, entries, listOf, type Raw, sideOf, THIS_HOUR } from './account.ts';

const tradeSide = (letter: unknown) => (letter === 'B' ? 'buy' : 'sell');

export async function hyperliquidBooks(): Promise<Books> {
  const handlers = { ...holdingHandlers(THIS_HOUR), ...historyHandlers(THIS_HOUR) };
  const ask = (type: string, dex = '') => handlers[type]?.({ type, dex }) as Raw;
  const positionsOf = (state: Raw) => listOf(state.assetPositions).flatMap(({ position }) => position ?? []);
  const cashOf = (state: Raw) =>
    positionsOf(state).reduce(
      (cash, raw) => cash - Number(raw.unrealizedPnl),
      Number(state.marginSummary?.accountValue),
    );
  const fills = listOf(ask('userFillsByTime'));
  return {
    orders: [
      ...listOf(ask('frontendOpenOrders')).map((raw) => ({
        id: String(raw.oid),
        side: tradeSide(raw.side),
        ...(raw.isTrigger ? { trigger_price: Number(raw.triggerPx) } : { price: Number(raw.limitPx) }),
        quantity: Number(raw.origSz) || undefined,
      })),
      ...listOf(ask('twapHistory')).map(({ state }) => ({
        type: 'twap',
        side: tradeSide(state?.side),
        quantity: Number(state?.sz),
      })),
    ],
    positions: positionsOf(ask('clearinghouseState')).map((raw) => ({
      symbol: raw.coin,
      side: sideOf(raw.szi),
      quantity: Math.abs(Number(raw.szi)),
      entry_price: Number(raw.entryPx),
      liquidation_price: Number(raw.liquidationPx),
      unrealized_pnl: Number(raw.unrealizedPnl),
    })),
    balances: [
      ...listOf(ask('spotClearinghouseState').balances).map((raw) => ({
        asset: raw.coin === 'UBTC' ? 'BTC' : raw.coin,
        total: Number(raw.total),
      })),
      ...['', 'xyz'].map((dex) => ({ asset: 'USDC', total: cashOf(ask('clearinghouseState', dex)) })),
      { asset: 'HYPE', total: Number(ask('delegatorSummary').delegated) },
    ],
    fills: fills.map((raw) => ({
      time: at(raw.time),
      market: raw.coin?.startsWith('@') ? 'spot' : 'perpetual',
      side: tradeSide(raw.side),
      price: Number(raw.px),
      quantity: Number(raw.sz),
      fee: Number(raw.fee),
    })),
    entries: [
      ...fills.flatMap((raw) =>
        entries(raw.time, raw.feeToken, { realized_pnl: raw.closedPnl, fee: -Number(raw.fee) }),
      ),
      ...listOf(ask('userFunding')).flatMap((raw) => entries(raw.time, 'USDC', { funding: raw.delta?.usdc })),
      ...listOf(ask('userNonFundingLedgerUpdates')).flatMap(({ time, delta }) =>
        entries(time, 'USDC', {
          deposit: delta?.type === 'deposit' && delta.usdc,
          withdrawal: delta?.type === 'withdraw' && -Number(delta.usdc) - Number(delta.fee),
        }),
      ),
    ],
  };
}
