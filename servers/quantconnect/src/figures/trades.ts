import type { Trade as FigureTrade } from '@marketglass/charts/figure';
import { netOf, type Trade, tagOf } from '../analysis/trade.ts';

const MAX_TRADES = 5000;

/** The trades as a figure lists them, with the notes that go with that list. Their profit must be in `currency`. */
export function figureTrades(all: Trade[], currency: string | null): { trades: FigureTrade[]; notes: string[] } {
  const dated = all.filter(({ entry, exit }) => entry.timing !== 'unknown' && exit.timing !== 'unknown');
  const isNet = dated.every(({ amounts }) => amounts.fees !== null);
  const sizeOf = ({ amounts }: Trade) => Math.abs(amounts.gross ?? 0);
  const largest = new Set(dated.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_TRADES));
  const trades = dated
    .filter((trade) => largest.has(trade))
    .map(({ security, spread, isLong, quantity, entry, exit, amounts }): FigureTrade => {
      const tags = new Set([tagOf(entry), tagOf(exit)].filter((tag) => tag !== null));
      return {
        symbol: spread?.tickers.join(' / ') ?? security.ticker,
        side: isLong ? 'long' : 'short',
        quantity,
        entryTime: entry.time,
        entryPrice: entry.price,
        exitTime: exit.time,
        exitPrice: exit.price,
        pnl: amounts.currency === currency ? (isNet ? netOf(amounts) : amounts.gross) : null,
        note: [...tags].join(' → ').slice(0, 100) || null,
      };
    });
  const notes = [
    !isNet && "A trade's profit is before fees, which the source lacks.",
    dated.length > MAX_TRADES && `The ${MAX_TRADES} largest of ${dated.length} trades are shown.`,
    dated.length < all.length && `${all.length - dated.length} trades are left out, since their times are unknown.`,
  ];
  return { trades, notes: notes.filter((note) => note !== false) };
}
