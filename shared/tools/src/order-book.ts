import { divide, multiply, subtract, sum } from '@marketglass/core/decimal';
import { isoTime } from '@marketglass/core/time';
import type { Level, OrderBook } from '@marketglass/markets/model/market-data';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';

const figure = z.number().nullable();

export const orderBookOutput = z.object({
  symbol: z.string(),
  market: z.string(),
  mid: figure,
  spread: figure,
  spread_pct: figure,
  bid_value: z.number(),
  ask_value: z.number(),
  bids: tableSchema,
  asks: tableSchema,
  warnings: z.array(z.string()),
  as_of: z.string(),
});

function levelTable(levels: Level[]) {
  let cumulative = 0;
  return toTable(
    levels.map(([price, quantity]) => {
      cumulative = sum([cumulative, quantity]);
      return { price, quantity, cumulative };
    }),
  );
}

const quoteValue = (levels: Level[]) => sum(levels.map((level) => multiply(...level)));

/** The best `depth` levels of each side, best first. `bid_value` and `ask_value` add up the levels shown. */
export function presentOrderBook(book: OrderBook, depth: number): z.input<typeof orderBookOutput> {
  const bids = book.bids.toSorted(([a], [b]) => b - a).slice(0, depth);
  const asks = book.asks.toSorted(([a], [b]) => a - b).slice(0, depth);
  const bid = bids[0]?.[0];
  const ask = asks[0]?.[0];
  const top =
    bid === undefined || ask === undefined ? null : { mid: multiply(sum([bid, ask]), 0.5), spread: subtract(ask, bid) };
  const isCrossed = top !== null && top.spread < 0;
  return {
    symbol: book.symbol,
    market: book.market,
    mid: top?.mid ?? null,
    spread: top?.spread ?? null,
    spread_pct: top && divide(multiply(top.spread, 100), top.mid),
    bid_value: quoteValue(bids),
    ask_value: quoteValue(asks),
    bids: levelTable(bids),
    asks: levelTable(asks),
    warnings: isCrossed ? ['The best bid is above the best ask, so this book may be stale.'] : [],
    as_of: isoTime(book.asOf),
  };
}
