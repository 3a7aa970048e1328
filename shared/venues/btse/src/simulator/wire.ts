import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { BTSE_MARKETS, type DemoMarket, type Product } from './markets.ts';

export type Handler = (query: URLSearchParams) => Response;

export const MARKET_DATA = '/public-api/market/v1';
export const SPOT = '/spot/api/v3.3';
export const FUTURES = '/futures/api/v2.3';
export const WALLET = '/public-api/wallet/v1/user';

/** A reply of markets v1 or wallet v1, which wrap their data. */
export const v1Reply = (data: unknown) =>
  Response.json({ data, code: 1, msg: 'Success', success: true, time: Date.now() });

export const v1Refusal = (msg: string) =>
  Response.json({ data: [], code: 10010004, msg, success: false, time: Date.now() }, { status: 400 });

/** A refusal of the spot or futures API. */
export const refusal = (errorCode: number, message: string, status = 400) =>
  Response.json({ status, errorCode, message, extraData: null }, { status });

export function onBoth(path: string, handler: (product: Product) => Handler): SimulatedRoutes {
  return { [SPOT + path]: handler('spot'), [FUTURES + path]: handler('futures') };
}

/** Answers for the market that `symbol` names in its short spelling, or else for all of the product's markets. */
export function onMarkets(
  product: Product,
  handle: (markets: DemoMarket[], query: URLSearchParams) => Response,
): Handler {
  return (query) => {
    const symbol = query.get('symbol');
    const markets = BTSE_MARKETS.filter(
      (market) => market.product === product && (!symbol || market.symbol === symbol),
    );
    if (Number(query.get('count')) > 500) return refusal(-2, "Can't support count more than 500");
    return markets.length > 0 ? handle(markets, query) : refusal(-7006, 'Unsupported symbol');
  };
}

export function onOneMarket(
  product: Product,
  handle: (market: DemoMarket, query: URLSearchParams) => Response,
): Handler {
  return onMarkets(product, ([market], query) =>
    market && query.has('symbol') ? handle(market, query) : refusal(-2, 'symbol parameter is mandatory'),
  );
}
