import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import { ASSETS, bookOf, forAsset, openInterestOf, priceNow, type Replies, tradesOf } from './market.ts';

const CONTRACT_SIZES: Record<string, number> = { BTC: 0.01, ETH: 0.1, XRP: 100, DOGE: 1000 };

const contractSizeOf = ({ name }: SimulatedAsset) => CONTRACT_SIZES[name] ?? 1;
const success = (data: object[]) => ({ code: '0', msg: '', data });

/** `unit` is the amount of the coin that one unit of the market's sizes stands for. */
const forMarket = (rowsOf: (asset: SimulatedAsset, query: URLSearchParams, unit: number) => object[]) =>
  forAsset('instId', (asset, query, instId) => {
    const rows = rowsOf(asset, query, instId.endsWith('-SWAP') ? contractSizeOf(asset) : 1);
    return success(rows.map((row) => ({ instId, ts: String(Date.now()), ...row })));
  });

function marketList(query: URLSearchParams) {
  const instType = query.get('instType');
  const rows = ASSETS.flatMap((asset): object[] => {
    const pair = `${asset.name}-USDT`;
    if (instType === 'SPOT') return [{ instId: pair, baseCcy: asset.name, quoteCcy: 'USDT' }];
    const terms = { ctType: 'linear', ctVal: String(contractSizeOf(asset)), ctValCcy: asset.name, settleCcy: 'USDT' };
    return instType === 'SWAP' ? [{ instId: `${pair}-SWAP`, uly: pair, ...terms }] : [];
  });
  return success(rows.map((row) => ({ instType, state: 'live', ...row })));
}

export const okx: Replies = {
  '/api/v5/public/instruments': marketList,
  '/api/v5/market/books': forMarket((asset, query, unit) => [bookOf(asset, query.get('sz'), unit)]),
  '/api/v5/market/trades': forMarket((asset, query, unit) =>
    tradesOf(asset, query.get('limit'), unit).map(({ id, time, side, price, size }) => ({
      tradeId: String(id),
      px: price,
      sz: size,
      side,
      ts: String(time),
    })),
  ),
  '/api/v5/public/open-interest': forMarket((asset, _query, unit) => [
    { instType: 'SWAP', oi: String(openInterestOf(asset) / unit), oiCcy: String(openInterestOf(asset)) },
  ]),
  '/api/v5/public/mark-price': forMarket((asset) => [{ instType: 'SWAP', markPx: String(priceNow(asset)) }]),
};
