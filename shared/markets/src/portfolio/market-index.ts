import { groupBy } from '@marketglass/core/collections';
import type { Market } from '../model/market.ts';

/** Finds the market of an order, a position, a fill or a ticker. */
export type MarketIndex = (row: { symbol: string; market: string | null }) => Market | undefined;

export function indexMarkets(markets: readonly Market[]): MarketIndex {
  const bySymbol = groupBy(markets, ({ symbol }) => symbol);
  return ({ symbol, market }) => {
    const named = bySymbol.get(symbol) ?? [];
    // A margin trade has no market of its own, and some rows do not say which market they are in.
    const isOnePair = named.every(({ base, quote }) => base === named[0]?.base && quote === named[0].quote);
    return named.find((listed) => listed.market === market) ?? (isOnePair ? named[0] : undefined);
  };
}
