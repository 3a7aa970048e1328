import { DAY, HOUR } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedCandle, simulatedPrice } from '@marketglass/markets/simulation/prices';
import { fundingHoursOf, LISTED_AT, simulatedFundingRate } from '@marketglass/markets/simulation/series';
import { ASSETS, CANDLE_ROUTES, NEVER_DUE, refusal } from './candle-routes.ts';

/** The COIN-M perpetuals, and the USD in one contract of each. */
const INVERSES = [
  { asset: COINS.BTC, symbol: 'BTCUSD_PERP', contractSize: 100 },
  { asset: COINS.ETH, symbol: 'ETHUSD_PERP', contractSize: 10 },
];
const LINEARS = ASSETS.map((asset) => ({ asset, symbol: `${asset.name}USDT` }));

type Listed = { asset: SimulatedAsset; symbol: string; contractSize?: number };

function ticker({ asset, symbol, contractSize }: Listed) {
  const [, open, high, low, close, volume] = simulatedCandle(asset, Date.now() - DAY, Date.now());
  const turnover = (volume * (high + low)) / 2;
  return {
    symbol,
    priceChangePercent: ((close / open - 1) * 100).toFixed(3),
    lastPrice: String(close),
    highPrice: String(high),
    lowPrice: String(low),
    ...(contractSize
      ? { volume: (turnover / contractSize).toFixed(0), baseVolume: String(volume) }
      : { volume: String(volume), quoteVolume: turnover.toFixed(2) }),
  };
}

function mark({ asset, symbol }: Listed) {
  const interval = fundingHoursOf(asset) * HOUR;
  const nextFundingTime = (Math.floor(Date.now() / interval) + 1) * interval;
  const price = String(simulatedPrice(asset, Date.now()));
  const lastFundingRate = simulatedFundingRate(asset, nextFundingTime).toFixed(8);
  return { symbol, markPrice: price, indexPrice: price, lastFundingRate, nextFundingTime };
}

const fundingTerms = ({ asset, symbol }: Listed) => ({ symbol, fundingIntervalHours: fundingHoursOf(asset) });

const inverseMarket = ({ asset, symbol, contractSize }: Listed) => ({
  symbol,
  contractType: 'PERPETUAL',
  deliveryDate: NEVER_DUE,
  onboardDate: LISTED_AT,
  contractStatus: 'TRADING',
  contractSize,
  marginAsset: asset.name,
  baseAsset: asset.name,
  quoteAsset: 'USD',
});

/** Answers for a COIN-M perpetual with the rows of its coin's USD-M one. */
async function asLinear<Row>(
  route: (query: URLSearchParams) => Response,
  query: URLSearchParams,
  convert: (row: Row, size: number) => unknown,
) {
  const listed = INVERSES.find(({ symbol }) => symbol === query.get('symbol'));
  if (!listed) return refusal(-1121, 'Invalid symbol.');
  const reply = route(new URLSearchParams({ ...Object.fromEntries(query), symbol: `${listed.asset.name}USDT` }));
  if (!reply.ok) return reply;
  return Response.json(((await reply.json()) as Row[]).map((row) => convert(row, listed.contractSize)));
}

const inContracts = (bar: unknown[], size: number) => bar.with(5, (Number(bar[7]) / size).toFixed(0)).with(7, bar[5]);

const time = () => Response.json({ serverTime: Date.now() });

export const MARKET_ROUTES: Record<string, (query: URLSearchParams) => Response | Promise<Response>> = {
  ...CANDLE_ROUTES,
  '/api/v3/time': time,
  '/fapi/v1/time': time,
  '/dapi/v1/time': time,
  '/eapi/v1/time': time,
  '/api/v3/ticker/24hr': () => Response.json(LINEARS.map(ticker)),
  '/fapi/v1/ticker/24hr': () => Response.json(LINEARS.map(ticker)),
  '/fapi/v1/premiumIndex': () => Response.json(LINEARS.map(mark)),
  '/fapi/v1/fundingInfo': () =>
    Response.json(LINEARS.map(fundingTerms).filter(({ fundingIntervalHours }) => fundingIntervalHours !== 8)),
  '/dapi/v1/exchangeInfo': () => Response.json({ symbols: INVERSES.map(inverseMarket) }),
  '/dapi/v1/ticker/24hr': () => Response.json(INVERSES.map(ticker)),
  '/dapi/v1/premiumIndex': () => Response.json(INVERSES.map(mark)),
  '/dapi/v1/fundingInfo': () => Response.json([]),
  '/dapi/v1/klines': (query) => asLinear(CANDLE_ROUTES['/fapi/v1/klines'], query, inContracts),
  '/dapi/v1/fundingRate': (query) => asLinear(CANDLE_ROUTES['/fapi/v1/fundingRate'], query, (row) => row),
  '/eapi/v1/exchangeInfo': () => Response.json({ optionSymbols: [] }),
  '/eapi/v1/ticker': () => Response.json([]),
};
