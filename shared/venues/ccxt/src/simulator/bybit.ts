import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import { ASSETS, bookOf, forAsset, openInterestOf, priceNow, type Replies, tradesOf } from './market.ts';

const success = (result: object) => ({ retCode: 0, retMsg: 'OK', result, time: Date.now() });

const forMarket = (resultOf: (asset: SimulatedAsset, query: URLSearchParams, symbol: string) => object) =>
  forAsset('symbol', (asset, query, symbol) =>
    success({ category: query.get('category'), ...resultOf(asset, query, symbol) }),
  );

function marketList(query: URLSearchParams) {
  const category = query.get('category');
  const terms = category === 'linear' && { contractType: 'LinearPerpetual', settleCoin: 'USDT', deliveryTime: '0' };
  const assets = category === 'inverse' || query.get('status') === 'PreLaunch' ? [] : ASSETS;
  const list = assets.map(({ name }) => ({
    symbol: `${name}USDT`,
    baseCoin: name,
    quoteCoin: 'USDT',
    status: 'Trading',
    ...terms,
  }));
  return success({ category, list });
}

export const bybit: Replies = {
  '/v5/market/instruments-info': marketList,
  '/v5/market/orderbook': forMarket((asset, query, symbol) => {
    const { bids, asks } = bookOf(asset, query.get('limit'));
    return { s: symbol, b: bids, a: asks, ts: Date.now() };
  }),
  '/v5/market/recent-trade': forMarket((asset, query, symbol) => ({
    list: tradesOf(asset, query.get('limit')).map(({ id, time, side, price, size }) => ({
      execId: String(id),
      symbol,
      price,
      size,
      side: side === 'buy' ? 'Buy' : 'Sell',
      time: String(time),
    })),
  })),
  '/v5/market/tickers': (query) => {
    const list = ASSETS.map((asset) => ({
      symbol: `${asset.name}USDT`,
      lastPrice: String(priceNow(asset)),
      markPrice: String(priceNow(asset)),
      openInterest: String(openInterestOf(asset)),
      openInterestValue: (openInterestOf(asset) * priceNow(asset)).toFixed(2),
    }));
    return success({ category: query.get('category'), list });
  },
};
