import { multiply } from '@marketglass/core/decimal';
import type { Answer, VenueClient } from '@marketglass/gate/client';
import { nonZeroNumeric, optionalNumeric, upperText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import type { Tickers } from '@marketglass/markets/capabilities';
import { gather, type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Ticker } from '@marketglass/markets/model/market-data';
import { listingOf } from '@marketglass/markets/row-listing';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import {
  CATEGORY_NAMES,
  type Category,
  COIN_MARGINED,
  categoriesOf,
  categoryOf,
  isFutures,
  marketWord,
} from '../categories.ts';
import { coinsAt } from '../coin-margined.ts';
import { publicEndpoint } from '../endpoint.ts';
import { presentAmount, presentPrice } from '../fields.ts';
import { readEachSymbol, rowOf } from './by-symbol.ts';
import { matchingMarkets } from './market-lists.ts';
import type { BitgetMarket } from './markets.ts';

export interface BitgetTicker extends Ticker {
  /** Unlike the quote volume, this can be compared between markets. */
  usdtVolume: number | null;
}

const tickerRow = z.object({
  symbol: upperText,
  lastPr: presentPrice,
  bidPr: nonZeroNumeric,
  askPr: nonZeroNumeric,
  high24h: nonZeroNumeric,
  low24h: nonZeroNumeric,
  change24h: presentAmount,
  baseVolume: optionalNumeric,
  quoteVolume: optionalNumeric,
  usdtVolume: presentAmount,
  markPrice: nonZeroNumeric,
  indexPrice: nonZeroNumeric,
  fundingRate: optionalNumeric,
  holdingAmount: optionalNumeric,
});

/** Renames a v3 ticker's fields to those of v2. Its volume is in the coin, but its open interest is in USD. */
const coinMarginedRow = z
  .object({
    symbol: upperText,
    lastPrice: presentPrice,
    bid1Price: nonZeroNumeric,
    ask1Price: nonZeroNumeric,
    highPrice24h: nonZeroNumeric,
    lowPrice24h: nonZeroNumeric,
    price24hPcnt: presentAmount,
    volume24h: optionalNumeric,
    turnover24h: presentAmount,
    markPrice: nonZeroNumeric,
    indexPrice: nonZeroNumeric,
    fundingRate: optionalNumeric,
    openInterest: optionalNumeric,
  })
  .transform(
    (row): z.output<typeof tickerRow> => ({
      symbol: row.symbol,
      lastPr: row.lastPrice,
      bidPr: row.bid1Price,
      askPr: row.ask1Price,
      high24h: row.highPrice24h,
      low24h: row.lowPrice24h,
      change24h: row.price24hPcnt,
      baseVolume: row.volume24h,
      quoteVolume: row.turnover24h,
      usdtVolume: row.turnover24h,
      markPrice: row.markPrice,
      indexPrice: row.indexPrice,
      fundingRate: row.fundingRate,
      holdingAmount: coinsAt(row.markPrice, row.openInterest),
    }),
  );

const tickersAt = (path: string) => publicEndpoint(path, rowsOf(tickerRow), { keepMs: KEEP.live });
const spotTickers = tickersAt('v2/spot/market/tickers');
const futuresTickers = tickersAt('v2/mix/market/tickers');
const futuresTicker = tickersAt('v2/mix/market/ticker');
const coinMarginedTickers = publicEndpoint('v3/market/tickers', rowsOf(coinMarginedRow), { keepMs: KEEP.live });

export const CONTRACT_TICKER_ENDPOINTS = [futuresTicker, coinMarginedTickers];
export const TICKER_ENDPOINTS = [spotTickers, futuresTickers, ...CONTRACT_TICKER_ENDPOINTS];

/** Reads the ticker of one symbol, or else those of the whole category. */
function readRows(client: VenueClient, category: Category, symbol?: string) {
  if (category === COIN_MARGINED) return client.read(coinMarginedTickers, { symbol, category });
  if (!isFutures(category)) return client.read(spotTickers, { symbol });
  return client.read(symbol ? futuresTicker : futuresTickers, { symbol, productType: category });
}

function toTicker(row: z.output<typeof tickerRow>, category: Category): BitgetTicker {
  const market = marketWord(category, row.symbol);
  return {
    symbol: row.symbol,
    market,
    last: row.lastPr,
    bid: row.bidPr,
    ask: row.askPr,
    high: row.high24h,
    low: row.low24h,
    changePct: row.change24h === null ? null : multiply(row.change24h, 100),
    volume: row.baseVolume,
    quoteVolume: row.quoteVolume,
    markPrice: row.markPrice,
    indexPrice: row.indexPrice,
    fundingRate: market === 'perpetual' ? row.fundingRate : null,
    openInterest: row.holdingAmount,
    usdtVolume: row.usdtVolume,
  };
}

export async function readTicker(client: VenueClient, market: BitgetMarket): Promise<Answer<BitgetTicker>> {
  const { data, asOf } = await readRows(client, categoryOf(market), market.symbol);
  return { data: toTicker(rowOf({ data: data.rows, asOf }, market).data, categoryOf(market)), asOf };
}

function readCategories(client: VenueClient, categories: Category[]): Promise<Listing<BitgetTicker>> {
  return gather(
    categories.map((category) => ({
      name: `${CATEGORY_NAMES[category]} prices`,
      async load() {
        const listing = listingOf(await readRows(client, category), 'Bitget', `${CATEGORY_NAMES[category]} prices`);
        return mapListing(listing, (row) => toTicker(row, category));
      },
    })),
  );
}

export type TickerFilter = Parameters<Tickers['tickers']>[0];

/** The tickers of the markets that `symbols` name one each, of all that `symbol` could mean, or else of every market. */
export async function readTickers(
  client: VenueClient,
  { symbols, symbol, market: kind }: TickerFilter,
): Promise<Listing<BitgetTicker>> {
  if (symbols) {
    return readEachSymbol(client, symbols, { what: 'Prices', kind, read: (market) => readTicker(client, market) });
  }
  if (!symbol) return readCategories(client, categoriesOf(kind));
  const markets = await matchingMarkets(client, symbol, kind);
  const listing = await readCategories(client, [...new Set(markets.items.map(categoryOf))]);
  const isWanted = (ticker: Ticker) =>
    markets.items.some((listed) => listed.symbol === ticker.symbol && listed.market === ticker.market);
  return markets.warnings.reduce(withGap, { ...listing, items: listing.items.filter(isWanted) });
}
