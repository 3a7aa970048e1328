import type { BarPanel, Figure } from '@marketglass/charts/figure';
import { groupBy } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import type { Books } from '../analysis/books.ts';
import type { ProfitTables } from '../analysis/breakdowns.ts';
import { hasUndatedExit, type Trade } from '../analysis/trade.ts';
import { currencyCell } from '../analysis/trade-rows.ts';
import { figureTrades } from './trades.ts';

const MAX_CURRENCIES = 8;
const MAX_UNDERLYINGS = 12;

const refusal = (cause: string) =>
  invalidInput(`The months cannot be drawn, because ${cause}. Leave out generate_chart.`);

/** Closed trades' profit by month and by underlying. Each currency has its own panels, since one axis cannot serve two. */
export function profitFigure(
  tables: ProfitTables,
  trades: Trade[],
  books: Books,
): Omit<Figure, 'title' | 'isSimulated'> {
  if (hasUndatedExit(trades)) throw refusal('the source does not say when its orders filled');
  if (tables.byMonth.some(({ gross_pnl }) => gross_pnl === null)) {
    throw refusal("a contract's multiplier or cash settlement is unknown");
  }
  const currencies = [...groupBy(trades, ({ amounts }) => amounts.currency).keys()];
  if (currencies.length > MAX_CURRENCIES) throw refusal(`they are in over ${MAX_CURRENCIES} currencies`);
  const isNet = tables.byMonth.every(({ net_pnl }) => net_pnl !== null);
  const column = isNet ? 'net_pnl' : 'gross_pnl';
  const basis = isNet ? 'after fees' : 'before fees';
  const bars = currencies.flatMap((unit): BarPanel[] => {
    const isOwn = ({ currency }: { currency: string | null }) => currency === currencyCell(unit, books);
    const underlyings = tables.byUnderlying.filter(isOwn);
    const which = underlyings.length > MAX_UNDERLYINGS ? `The ${MAX_UNDERLYINGS} largest` : 'By underlying';
    const byMonth = tables.byMonth.filter(isOwn).map((row) => ({ label: row.month, value: row[column] }));
    const byUnderlying = underlyings
      .slice(0, MAX_UNDERLYINGS)
      .map((row) => ({ label: row.underlying, value: row[column] }));
    const panels: BarPanel[] = [
      { title: `Closed trades by month, ${basis}`, unit, by: 'month', isChange: true, bars: byMonth },
      { title: `${which}, ${basis}`, unit, by: 'name', isChange: true, bars: byUnderlying },
    ];
    return panels.slice(0, underlyings.length > 1 ? 2 : 1);
  });
  const currency = currencies.length === 1 ? (currencies[0] ?? null) : null;
  const listed = currencies.length === 1 ? figureTrades(trades, currency) : { notes: [] };
  return { ...listed, currency, bars, notes: trades.length === 0 ? ['No trade was closed.'] : listed.notes };
}
