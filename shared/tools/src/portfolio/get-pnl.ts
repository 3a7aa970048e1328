import { groupBy } from '@marketglass/core/collections';
import { DAY, isoTime } from '@marketglass/core/time';
import type { PortfolioVenue } from '@marketglass/markets/portfolio/members';
import { type Profit, readProfit, type Subtotal } from '@marketglass/markets/portfolio/profit';
import { profitTotals } from '@marketglass/markets/portfolio/totals';
import { barePageInput, pageByOffset, pageOutput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { accountsTool, currencyField, periodInput, presentSpan, spanOf, spanOutput } from './accounts-tool.ts';
import { figure, pricingOutput, rounded } from './figures.ts';
import { profitFigure } from './pictures.ts';

/** Leaves room for every account's warnings. */
const MAX_TABLE_CHARACTERS = 20_000;

function figuresOf(subtotals: Subtotal[]) {
  const totals = profitTotals(subtotals);
  return {
    realized_pnl: rounded(totals.realizedPnl),
    fees_paid: rounded(totals.feesPaid),
    funding_paid: rounded(totals.fundingPaid),
    net_pnl: rounded(totals.netPnl),
    deposits: rounded(totals.deposits),
    withdrawals: rounded(totals.withdrawals),
  };
}

const GROUPINGS = {
  /** An account that failed has a row too, with no figures. */
  account: ({ accounts, items }: Profit): Row[] =>
    accounts.map(({ member, failure, complete }) => ({
      account: member.name,
      status: failure?.code ?? 'ok',
      complete,
      ...(!failure && figuresOf(items.filter((subtotal) => subtotal.member === member))),
    })),
  /** Most profitable first. What is about no market, such as a deposit, is in the row with no symbol. */
  symbol: ({ items }: Profit): Row[] =>
    [...groupBy(items, ({ symbol }) => symbol)]
      .map(([symbol, group]) => ({ symbol, ...figuresOf(group) }))
      .sort((a, b) => (b.net_pnl ?? 0) - (a.net_pnl ?? 0) || String(a.symbol).localeCompare(String(b.symbol))),
  day: ({ items }: Profit): Row[] =>
    [...groupBy(items, ({ day }) => day)]
      .sort(([a], [b]) => a - b)
      .map(([day, group]) => ({ day: isoTime(day).slice(0, 10), ...figuresOf(group) })),
};

function notCounted({ otherEntries }: Profit): string[] {
  const others = `Ledger entries of type other, such as rewards, are in no total. There are ${otherEntries}.`;
  return [
    'Spot sales are not counted as profit, since most venues give no cost basis. Their fees count where the ledger has them.',
    ...(otherEntries > 0 ? [others] : []),
  ];
}

export function pnlTool(prefix: string, venues: readonly PortfolioVenue[]) {
  return accountsTool(venues, {
    name: `${prefix}_get_pnl`,
    title: 'Profit and loss',
    description: 'What you made: realized profit, fees, funding, net, deposits and withdrawals; 30d by default.',
    reads: ['ledger', 'markets', 'candles'],
    input: {
      ...periodInput,
      group_by: z.enum(['account', 'symbol', 'day']).default('account'),
      currency: currencyField,
      cursor: barePageInput.cursor,
      generate_chart: z.boolean().optional(),
    },
    output: z.object({
      currency: z.string(),
      ...spanOutput,
      whole_from: z.string().optional(),
      realized_pnl: figure,
      fees_paid: figure,
      funding_paid: figure,
      net_pnl: figure,
      deposits: figure,
      withdrawals: figure,
      pnl: tableSchema,
      ...pricingOutput,
      ...pageOutput,
    }),
    async run({ group_by: grouping, currency, cursor, generate_chart, ...times }, selection, { timing }) {
      const span = spanOf(times, 30 * DAY);
      const profit = await readProfit(selection, span, currency, timing);
      const layout = { toRow: (row: Row) => row, maxCharacters: MAX_TABLE_CHARACTERS };
      const rows = GROUPINGS[grouping](profit);
      const { table, ...page } = pageByOffset(rows, { limit: Infinity, cursor }, layout);
      const result = {
        currency,
        ...presentSpan(span),
        ...(profit.wholeFrom > span.start && { whole_from: isoTime(profit.wholeFrom) }),
        ...figuresOf(profit.items),
        pnl: table,
        ...page,
        pricing: profit.pricing,
        complete: profit.complete,
        warnings: [...profit.warnings, ...notCounted(profit)],
        as_of: isoTime(profit.asOf),
      };
      if (!generate_chart) return result;
      return {
        ...result,
        drawn: { figure: profitFigure(result, grouping, toTable(rows)), numbers: 'In pnl, which cursor pages.' },
      };
    },
  });
}
