import type { Listing } from '@marketglass/markets/listing';
import type { Ticker } from '@marketglass/markets/model/market-data';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { presentListing } from './listing.ts';

export const tickersOutput = z.object({ tickers: tableSchema, ...pageOutput });

export function tickerRow(ticker: Ticker): Row {
  return {
    symbol: ticker.symbol,
    market: ticker.market,
    last: ticker.last,
    bid: ticker.bid,
    ask: ticker.ask,
    high: ticker.high,
    low: ticker.low,
    change_pct: ticker.changePct,
    volume: ticker.volume,
    quote_volume: ticker.quoteVolume,
    mark_price: ticker.markPrice,
    index_price: ticker.indexPrice,
    funding_rate: ticker.fundingRate,
    open_interest: ticker.openInterest,
    ...ticker.extra,
  };
}

/** Sorts by `rank`, lowest first, then by symbol. A rank that moves with prices can move a row between two pages. */
export function presentTickers<Item extends Ticker>(
  listing: Listing<Item>,
  request: PageRequest,
  rank: (ticker: Item) => number = () => 0,
): z.input<typeof tickersOutput> {
  return presentListing<'tickers', Item>('tickers', listing, request, {
    toRow: tickerRow,
    positionOf: (ticker) => [rank(ticker), `${ticker.symbol} ${ticker.market}`],
  });
}
