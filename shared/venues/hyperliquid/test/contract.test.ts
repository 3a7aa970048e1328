import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { hyperliquid } from '../src/index.ts';
import { createSimulator } from '../src/simulator/index.ts';
import { pageOf, ZERO_HASH } from '../src/simulator/wire.ts';

const typed = (type) => new RegExp(`^/info type=${type}$`);
const midnight = Math.floor(Date.now() / DAY) * DAY;
const marketOf = (coin) => (coin.startsWith('@') ? 'spot' : 'perpetual');

/** More than a page of funding, since the simulator's own history never fills one. */
const BUSY_FROM = midnight - 90 * DAY;
const BUSY_FUNDING = Array.from({ length: 600 }, (_, index) => ({
  time: BUSY_FROM + index * HOUR,
  hash: ZERO_HASH,
  delta: { type: 'funding', coin: 'BTC', usdc: '-0.1', szi: '0.1', fundingRate: '0.0000125', nSamples: null },
}));

function withBusyFunding() {
  const simulator = createSimulator();
  async function venue(request) {
    const query = await request.clone().json();
    const isBusy = query.type === 'userFunding' && query.endTime < BUSY_FROM + 30 * DAY;
    return isBusy ? Response.json(pageOf(BUSY_FUNDING, query, 500)) : simulator.venue(request);
  }
  return { ...simulator, venue };
}

const busyHyperliquid = { ...hyperliquid, loadSimulator: async () => ({ createSimulator: withBusyFunding }) };

testVenueContract(busyHyperliquid, {
  reads: {
    markets: {
      args: { market: 'futures' },
      path: typed('metaAndAssetCtxs'),
      rows: rowsAt('0', 'universe'),
      expected: (raw) => ({ symbol: raw.name, market: 'perpetual', settle: 'USDC', contract_size: 1 }),
    },
    tickers: {
      args: { market: 'spot' },
      path: typed('spotMetaAndAssetCtxs'),
      rows: rowsAt('1'),
      expected: (raw) => ({ symbol: raw.coin, market: 'spot', volume: Number(raw.dayBaseVlm) }),
      isNeverEmpty: true,
    },
    fundingRates: {
      path: typed('metaAndAssetCtxs'),
      rows: rowsAt('1'),
      expected: (raw) => ({ rate: Number(raw.funding), interval_hours: 1 }),
      isNeverEmpty: true,
    },
    candles: {
      args: { symbol: 'BTC', timeframe: '1h', start: isoTime(midnight - DAY), end: isoTime(midnight) },
      path: typed('candleSnapshot'),
      rows: rowsAt(),
      expected: (raw) => ({ time: isoTime(raw.t), close: Number(raw.c), volume: Number(raw.v) }),
    },
    balances: {
      path: typed('spotClearinghouseState'),
      rows: rowsAt('balances'),
      expected: (raw) => ({
        wallet: 'spot',
        asset: raw.coin === 'UBTC' ? 'BTC' : raw.coin,
        total: Number(raw.total),
        available: raw.total - raw.hold,
      }),
    },
    equity: {
      path: typed('spotClearinghouseState'),
      rows: rowsAt('balances'),
      expected: (raw) => ({
        wallet: 'spot',
        asset: raw.coin === 'UBTC' ? 'BTC' : raw.coin,
        quantity: Number(raw.total),
      }),
    },
    ledger: {
      args: { start: isoTime(midnight - 14 * DAY), end: isoTime(midnight - 2 * DAY) },
      path: typed('userFunding'),
      rows: rowsAt(),
      expected: ({ time, delta }) =>
        Number(delta.usdc)
          ? {
              time: isoTime(time),
              type: 'funding',
              symbol: delta.coin,
              amount: Number(delta.usdc),
            }
          : undefined,
      paging: { args: { start: isoTime(BUSY_FROM), end: isoTime(BUSY_FROM + 30 * DAY) }, total: BUSY_FUNDING.length },
    },
    keyPermissions: { always: false },
    positions: {
      path: typed('clearinghouseState'),
      rows: rowsAt('assetPositions'),
      expected: ({ position }) => ({
        symbol: position.coin,
        side: position.szi > 0 ? 'long' : 'short',
        quantity: Math.abs(position.szi),
      }),
    },
    openOrders: {
      args: { market: 'futures' },
      path: typed('frontendOpenOrders'),
      rows: rowsAt(),
      expected: (raw) =>
        marketOf(raw.coin) === 'spot' ? undefined : { id: String(raw.oid), quantity: Number(raw.origSz) || null },
    },
    fills: {
      path: typed('userFillsByTime'),
      rows: rowsAt(),
      expected: (raw) => ({ id: String(raw.tid), market: marketOf(raw.coin), quantity: Number(raw.sz) }),
    },
  },
  refusals: [{ status: 422, body: 'Failed to deserialize the JSON body into the target type', code: 'invalid_input' }],
});
