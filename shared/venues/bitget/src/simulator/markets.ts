import { COINS } from '@marketglass/markets/simulation/coins';
import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import { fundingHoursOf, LISTED_AT } from '@marketglass/markets/simulation/series';
import { COIN_MARGINED } from '../categories.ts';

export interface SimulatedBitgetMarket {
  symbol: string;
  /** `SPOT` or a futures product type. */
  category: string;
  quote: string;
  asset: SimulatedAsset;
  /** Set on a dated future. */
  expiresAt?: number;
}

export const BITGET_MARKETS: SimulatedBitgetMarket[] = [
  ...['SPOT', 'USDT-FUTURES'].flatMap((category) =>
    Object.values(COINS).map((asset) => ({ symbol: `${asset.name}USDT`, category, quote: 'USDT', asset })),
  ),
  { symbol: 'BTCUSDC', category: 'SPOT', quote: 'USDC', asset: COINS.BTC },
  { symbol: 'BTCPERP', category: 'USDC-FUTURES', quote: 'USDC', asset: COINS.BTC },
  { symbol: 'BTCUSD_CM', category: COIN_MARGINED, quote: 'USD', asset: COINS.BTC },
  { symbol: 'BTCCMZ27', category: COIN_MARGINED, quote: 'USD', asset: COINS.BTC, expiresAt: Date.UTC(2027, 11, 31, 8) },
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

/** The markets of `category`, or else of the query's product type. The v2 routes know no coin-margined contract. */
function marketsAsked(query: URLSearchParams, category?: string): SimulatedBitgetMarket[] | undefined {
  if (category === COIN_MARGINED && query.get('category') !== category) return undefined;
  const wanted = category ?? query.get('productType');
  if (!wanted) return undefined;
  return !category && wanted === COIN_MARGINED ? [] : BITGET_MARKETS.filter((market) => market.category === wanted);
}

/** A handler for the market that the query names. */
export function onMarket(handle: MarketHandler, category?: string) {
  return (query: URLSearchParams): Response => {
    const markets = marketsAsked(query, category);
    if (!markets) return badParameter();
    const symbol = query.get('symbol');
    const market = markets.find((listed) => listed.symbol === symbol);
    return market ? handle(market, query) : bitgetRefusal('40034', `Parameter ${symbol} does not exist`);
  };
}

/** One market's row when the query names it, else every one of the category. */
export function oneOrAll(rowOf: (market: SimulatedBitgetMarket) => object, category?: string) {
  const one = onMarket((market) => bitgetReply([rowOf(market)]), category);
  return (query: URLSearchParams): Response => {
    const markets = marketsAsked(query, category);
    return query.has('symbol') || !markets ? one(query) : bitgetReply(markets.map(rowOf));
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

/** Sizes count whole contracts of 1 USD. */
function instrumentRow({ symbol, category, quote, asset, expiresAt }: SimulatedBitgetMarket) {
  return {
    symbol,
    category,
    baseCoin: asset.name,
    quoteCoin: quote,
    symbolType: 'crypto',
    type: expiresAt ? 'delivery' : 'perpetual',
    status: 'online',
    minOrderQty: '1',
    minOrderAmount: '5',
    pricePrecision: `${asset.priceDecimals}`,
    priceMultiplier: (10 ** -asset.priceDecimals).toFixed(asset.priceDecimals),
    quantityPrecision: '0',
    quantityMultiplier: '1',
    makerFeeRate: '0.0002',
    takerFeeRate: '0.0006',
    sellLimitPriceRatio: '0.04',
    buyLimitPriceRatio: '0.04',
    maxProductOrderNum: '200',
    maxSymbolOrderNum: '',
    minLeverage: '1',
    maxLeverage: '100',
    deliveryTime: `${expiresAt ?? ''}`,
    deliveryPeriod: expiresAt ? 'next_quarter' : '',
    fundInterval: expiresAt ? '' : `${fundingHoursOf(asset)}`,
  };
}

export const spotList = oneOrAll(marketRow, 'SPOT');
export const contractList = oneOrAll(marketRow);
export const instrumentList = oneOrAll(instrumentRow, COIN_MARGINED);
