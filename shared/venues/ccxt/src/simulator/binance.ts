import { ASSETS, bookOf, forAsset, openInterestOf, priceNow, type Replies, tradesOf } from './market.ts';

const marketList = (terms: object) => () => ({
  symbols: ASSETS.map(({ name }) => ({
    symbol: `${name}USDT`,
    status: 'TRADING',
    baseAsset: name,
    quoteAsset: 'USDT',
    filters: [],
    ...terms,
  })),
});

const book = forAsset('symbol', (asset, query) => ({ lastUpdateId: Date.now(), ...bookOf(asset, query.get('limit')) }));

const trades = forAsset('symbol', (asset, query) =>
  tradesOf(asset, query.get('limit'))
    .reverse()
    .map(({ id, time, side, price, size }) => ({
      a: id,
      p: price,
      q: size,
      f: id,
      l: id,
      T: time,
      m: side === 'sell',
    })),
);

export const binance: Replies = {
  '/api/v3/exchangeInfo': marketList({}),
  '/fapi/v1/exchangeInfo': marketList({ contractType: 'PERPETUAL', marginAsset: 'USDT' }),
  '/dapi/v1/exchangeInfo': () => ({ symbols: [] }),
  '/api/v3/depth': book,
  '/fapi/v1/depth': book,
  '/api/v3/aggTrades': trades,
  '/fapi/v1/aggTrades': trades,
  '/fapi/v1/openInterest': forAsset('symbol', (asset, _query, symbol) => ({
    symbol,
    openInterest: String(openInterestOf(asset)),
    time: Date.now(),
  })),
  '/fapi/v1/premiumIndex': forAsset('symbol', (asset, _query, symbol) => ({
    symbol,
    markPrice: String(priceNow(asset)),
    time: Date.now(),
  })),
};
