import { DAY, HOUR, MINUTE, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';
import { numberIn, simulatedBars, simulatedFundingRate } from '@marketglass/markets/simulation/series';

export const iso = (time: number) => new Date(time).toISOString();

interface Contract {
  symbol: string;
  coin: SimulatedAsset;
  size: number;
  /** A perpetual has none. */
  expiry?: number;
}

/** It expires on the last Friday of the month after next. */
function datedContract(code: string, coin: SimulatedAsset, size: number): Contract {
  const today = new Date();
  const monthEnd = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 3, 0, 16));
  const expiry = monthEnd.getTime() - ((monthEnd.getUTCDay() + 2) % 7) * DAY;
  const [, day, month = '', year = ''] = new Date(expiry).toUTCString().split(' ');
  return { symbol: `${code}-${day}${month.toUpperCase()}${year.slice(2)}-CDE`, coin, size, expiry };
}

export const BITCOIN_FUTURE = datedContract('BIT', COINS.BTC, 0.01);
export const ETHER_FUTURE = datedContract('ET', COINS.ETH, 0.1);

const CONTRACTS: Contract[] = [
  BITCOIN_FUTURE,
  ETHER_FUTURE,
  { symbol: 'BIP-20DEC30-CDE', coin: COINS.BTC, size: 0.01 },
  { symbol: 'ETP-20DEC30-CDE', coin: COINS.ETH, size: 0.1 },
];
const PAIRS = Object.values(COINS).map((coin) => ({ symbol: `${coin.name}-USD`, coin, size: 1 }));

function productFields({ symbol, coin, size }: Contract) {
  const now = Date.now();
  const price = simulatedPrice(coin, now);
  return {
    product_id: symbol,
    price: String(price),
    price_percentage_change_24h: ((price / simulatedPrice(coin, now - DAY) - 1) * 100).toFixed(4),
    volume_24h: ((coin.hourlyVolume * 24) / size).toFixed(0),
    quote_currency_id: 'USD',
    is_disabled: false,
    trading_disabled: false,
  };
}

function contractRow(contract: Contract) {
  const { coin, size, expiry } = contract;
  const nextHour = Math.ceil(Date.now() / HOUR) * HOUR;
  const funding = {
    funding_interval: '3600s',
    funding_rate: (simulatedFundingRate(coin, nextHour) / 8).toFixed(6),
    funding_time: iso(nextHour),
  };
  return {
    ...productFields(contract),
    product_type: 'FUTURE',
    base_currency_id: '',
    future_product_details: {
      contract_root_unit: coin.name,
      contract_size: String(size),
      contract_expiry: iso(expiry ?? Date.UTC(2030, 11, 20, 16)),
      contract_expiry_type: 'EXPIRING',
      ...(!expiry && funding),
    },
  };
}

export function productsBody(query: URLSearchParams) {
  const products =
    query.get('product_type') === 'FUTURE'
      ? CONTRACTS.map(contractRow)
      : PAIRS.map((pair) => ({ ...productFields(pair), product_type: 'SPOT', base_currency_id: pair.coin.name }));
  return { products, num_products: products.length };
}

const BAR_LENGTHS: Record<string, number> = {
  ONE_MINUTE: MINUTE,
  FIVE_MINUTE: 5 * MINUTE,
  FIFTEEN_MINUTE: 15 * MINUTE,
  THIRTY_MINUTE: 30 * MINUTE,
  ONE_HOUR: HOUR,
  TWO_HOUR: 2 * HOUR,
  SIX_HOUR: 6 * HOUR,
  ONE_DAY: DAY,
};
const MAX_BARS = 350;

export function candlesReply(symbol: string, query: URLSearchParams): Response {
  const product = [...PAIRS, ...CONTRACTS].find((listed) => listed.symbol === symbol);
  const barMs = BAR_LENGTHS[query.get('granularity') ?? ''];
  const from = numberIn(query, 'start', 0) * SECOND;
  const to = numberIn(query, 'end', 0) * SECOND;
  if (!product || !barMs || (to - from) / barMs > MAX_BARS) {
    return Response.json({ error: 'INVALID_ARGUMENT' }, { status: 400 });
  }
  const bars = simulatedBars(product.coin, { barMs, from, to, limit: MAX_BARS, keep: 'newest' });
  const candles = bars.reverse().map(([time, open, high, low, close, volume]) => ({
    start: String(time / SECOND),
    low: String(low),
    high: String(high),
    open: String(open),
    close: String(close),
    volume: (volume / product.size).toFixed(4),
  }));
  return Response.json({ candles });
}
