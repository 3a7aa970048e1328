import { multiply } from '@marketglass/core/decimal';
import type { Ticker } from '@marketglass/markets/model/market-data';
import type { Ticker as CcxtTicker } from './ccxt.ts';
import type { CcxtMarket } from './markets.ts';
import type { QuoteReader } from './quotes.ts';
import { finiteOrNull, positiveOrNull } from './rows.ts';
import { isSizedInBase } from './sizes.ts';

/** How far the mean price that two volumes imply may lie outside the day's prices. */
const PRICE_TOLERANCE = 1.5;

/**
 * On derivatives, ccxt's base volume is in coins on some exchanges and in contracts on others. The quote volume shows
 * which, since the two must imply a price of that day. Volumes that fit neither way are dropped.
 */
function volumesOf(row: CcxtTicker, market: CcxtMarket): Pick<Ticker, 'volume' | 'quoteVolume'> {
  const unknown = { volume: null, quoteVolume: null };
  const sent = finiteOrNull(row.baseVolume);
  const quoteVolume = finiteOrNull(row.quoteVolume);
  const prices = [row.last, row.low, row.high].map(positiveOrNull).filter((price) => price !== null);
  if (!sent || !quoteVolume || prices.length === 0) {
    return isSizedInBase(market) || (sent === 0 && quoteVolume === 0) ? { volume: sent, quoteVolume } : unknown;
  }
  const readings = new Set([sent, multiply(sent, (!market.isInverse && market.contractSize) || 1)]);
  const [volume, other] = [...readings].filter((reading) => {
    const meanPrice = quoteVolume / reading;
    return meanPrice >= Math.min(...prices) / PRICE_TOLERANCE && meanPrice <= Math.max(...prices) * PRICE_TOLERANCE;
  });
  return volume && !other ? { volume, quoteVolume } : unknown;
}

function toTicker(row: CcxtTicker, market: CcxtMarket): Ticker | undefined {
  const prices = {
    last: positiveOrNull(row.last),
    bid: positiveOrNull(row.bid),
    ask: positiveOrNull(row.ask),
    markPrice: positiveOrNull(row.markPrice),
  };
  if (Object.values(prices).every((price) => price === null)) return undefined;
  return {
    symbol: market.symbol,
    market: market.market,
    ...prices,
    high: positiveOrNull(row.high),
    low: positiveOrNull(row.low),
    changePct: finiteOrNull(row.percentage),
    indexPrice: positiveOrNull(row.indexPrice),
    ...volumesOf(row, market),
  };
}

export const tickerReader: QuoteReader<CcxtTicker, Ticker> = {
  what: 'tickers',
  methods: { one: 'fetchTicker', many: 'fetchTickers' },
  fetchOne: (exchange, symbol) => exchange.fetchTicker(symbol),
  fetchMany: (exchange, symbols) => exchange.fetchTickers(symbols),
  convert: toTicker,
};
