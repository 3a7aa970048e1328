import type { Bar, BarPanel, Figure, Stat } from '@marketglass/charts/figure';
import type { Table } from '@marketglass/toolkit/table';

/** A figure before it is known whether its accounts are real. */
export type AccountsFigure = Omit<Figure, 'isSimulated' | 'notes'> & { notes?: string[] };

interface Portfolio extends Record<'accounts' | 'assets' | 'exposure' | 'positions', Table> {
  currency: string;
  net_worth: number | null;
  unrealized_pnl: number | null;
  alerts: string[];
  as_of: string;
}

type Totals = Record<
  'net_pnl' | 'realized_pnl' | 'fees_paid' | 'funding_paid' | 'deposits' | 'withdrawals',
  number | null
>;
type Profit = Totals & Record<'currency' | 'start' | 'end', string>;

const toMinute = (time: string) => time.slice(0, 16).replace('T', ' ');

function barsOf({ columns, rows }: Table, labelColumn: string, valueColumn: string): Bar[] {
  return rows.map((row) => {
    const label = String(row[columns.indexOf(labelColumn)] ?? 'No symbol');
    const value = row[columns.indexOf(valueColumn)];
    return { label, value: typeof value === 'number' ? value : null };
  });
}

function without({ columns, rows }: Table, names: string[]): Table {
  const isKept = (_: unknown, at: number) => !names.includes(columns[at] ?? '');
  return { columns: columns.filter(isKept), rows: rows.map((row) => row.filter(isKept)) };
}

export function portfolioFigure(portfolio: Portfolio): AccountsFigure {
  const { currency: unit, accounts, assets, exposure, positions } = portfolio;
  const byValue = (a: Bar, b: Bar) => (b.value ?? 0) - (a.value ?? 0);
  const panels: BarPanel[] = [
    { title: 'Assets', unit, by: 'name', bars: barsOf(assets, 'asset', 'value') },
    { title: 'Net exposure', unit, by: 'name', bars: barsOf(exposure, 'asset', 'net_value') },
    { title: 'Accounts', unit, by: 'name', bars: barsOf(accounts, 'account', 'value').sort(byValue) },
  ];
  return {
    title: 'Portfolio',
    subtitle: `At ${toMinute(portfolio.as_of)} UTC`,
    currency: unit,
    stats: [
      { label: 'Net worth', value: portfolio.net_worth, unit },
      { label: 'Unrealized profit', value: portfolio.unrealized_pnl, unit, isChange: true },
      { label: 'Accounts', value: accounts.rows.length },
      { label: 'Alerts', value: portfolio.alerts.length },
    ],
    // One account's bar would only repeat the net worth.
    bars: panels.filter(({ title, bars }) => bars.length > (title === 'Accounts' ? 1 : 0)),
    tables: [
      { title: 'Positions', ...without(positions, ['base', 'market']) },
      { title: `Holdings (value in ${unit})`, ...assets },
    ],
    notes: portfolio.alerts,
  };
}

/** `groups` has every row, and not only those of the result's page. */
export function profitFigure(profit: Profit, grouping: 'account' | 'symbol' | 'day', groups: Table): AccountsFigure {
  const { currency: unit } = profit;
  const amount = (label: string, value: number | null, isChange = false): Stat => ({ label, value, unit, isChange });
  const by = grouping === 'day' ? 'day' : 'name';
  return {
    title: 'Profit and loss',
    subtitle: `${toMinute(profit.start)} to ${toMinute(profit.end)} UTC`,
    currency: unit,
    stats: [
      amount('Net profit', profit.net_pnl, true),
      amount('Realized', profit.realized_pnl, true),
      amount('Fees paid', profit.fees_paid),
      amount('Funding paid', profit.funding_paid),
      amount('Deposits', profit.deposits),
      amount('Withdrawals', profit.withdrawals),
    ],
    bars: [{ title: `Net profit by ${grouping}`, unit, by, isChange: true, bars: barsOf(groups, grouping, 'net_pnl') }],
    tables: [{ title: `By ${grouping} (${unit})`, ...groups }],
  };
}
