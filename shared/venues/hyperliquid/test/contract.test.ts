import { DAY, isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { hyperliquid } from '../src/index.ts';

const typed = (type) => new RegExp(`^/info type=${type}$`);
const midnight = Math.floor(Date.now() / DAY) * DAY;
const marketOf = (coin) => (coin.startsWith('@') ? 'spot' : 'perpetual');

testVenueContract(hyperliquid, {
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
