import { COINS } from '@marketglass/exchange/simulation/coins';
import type { SimulatedAsset } from '@marketglass/exchange/simulation/prices';
import { fundingHoursOf, LISTED_AT } from './series.ts';

export interface SimulatedBitgetMarket {
  symbol: string;
  /** `SPOT` or a futures product type. */
  category: string;
  quote: string;
  asset: SimulatedAsset;
}

export const BITGET_MARKETS: SimulatedBitgetMarket[] = [
  ...['SPOT', 'USDT-FUTURES'].flatMap((category) =>
    Object.values(COINS).map((asset) => ({ symbol: `${asset.name}USDT`, category, quote: 'USDT', asset })),
  ),
  { symbol: 'BTCUSDC', category: 'SPOT', quote: 'USDC', asset: COINS.BTC },
  { symbol: 'BTCPERP', category: 'USDC-FUTURES', quote: 'USDC', asset: COINS.BTC },
  { symbol: 'BTCUSD', category: 'COIN-FUTURES', quote: 'USD', asset: COINS.BTC },
];

export function bitgetReply(data: unknown): Response {
  return Response.json({ code: '00000', msg: 'success', requestTime: Date.now(), data });
}

export function bitgetRefusal(code: string, msg: string, status = 400): Response {
  return Response.json({ code, msg, requestTime: Date.now(), data: null }, { status });
}

export const badParameter = () => bitgetRefusal('400172', 'Parameter verification failed');

export function badLimit(most: number): Response {
  return bitgetRefusal('40053', `Value range verification failed: limit should be between 1 and ${most}`);
}

type MarketHandler = (market: SimulatedBitgetMarket, query: URLSearchParams) => Response;

/** A handler for the market that the query names. Its category is `category`, or else the query's product type. */
export function onMarket(handle: MarketHandler, category?: string) {
  return (query: URLSearchParams): Response => {
    const wanted = category ?? query.get('productType');
    if (!wanted) return badParameter();
    const symbol = query.get('symbol');
    const market = BITGET_MARKETS.find((listed) => listed.category === wanted && listed.symbol === symbol);
    return market ? handle(market, query) : bitgetRefusal('40034', `Parameter ${symbol} does not exist`);
  };
}

export const quantityDecimals = ({ priceDecimals }: SimulatedAsset) => Math.max(0, 5 - priceDecimals);

function marketRow({ symbol, category, quote, asset }: SimulatedBitgetMarket) {
  const shared = { symbol, baseCoin: asset.name, quoteCoin: quote };
  const places = quantityDecimals(asset);
  if (category === 'SPOT') {
    const precision = { pricePrecision: `${asset.priceDecimals}`, quantityPrecision: `${places}` };
    const terms = { makerFeeRate: '0.001', takerFeeRate: '0.001', minTradeAmount: '0', minTradeUSDT: '1' };
    return { ...shared, ...precision, ...terms, status: 'online', openTime: `${LISTED_AT}` };
  }
  const step = (10 ** -places).toFixed(places);
  return {
    ...shared,
    symbolType: 'perpetual',
    symbolStatus: 'normal',
    makerFeeRate: '0.0002',
    takerFeeRate: '0.0006',
    pricePlace: `${asset.priceDecimals}`,
    priceEndStep: '1',
    sizeMultiplier: step,
    minTradeNum: step,
    minTradeUSDT: '5',
    maxLever: '125',
    fundInterval: `${fundingHoursOf(asset)}`,
    launchTime: '',
    deliveryTime: '',
  };
}

export function marketList(category: string | null): Response {
  if (!category) return badParameter();
  return bitgetReply(BITGET_MARKETS.filter((market) => market.category === category).map(marketRow));
}
