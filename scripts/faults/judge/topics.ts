// The words that a warning must use to excuse each part of an answer. A part that is not listed needs its own name.

type Topics = [part: RegExp, words: RegExp][];

const MARKETS = 'markets|market list|contract|assets|pairs';
const PRICES = `prices?|tickers?|quotes?|24-hour|${MARKETS}`;
const BALANCES = 'balances|wallets?|holdings|equity|deposits|segment|cash|earn|staked|staking|savings|lending|loans?';
const LEDGER = `entries|ledger|records|fills|fees|funding|history|deposits|withdrawals|transactions|bills|income|${MARKETS}`;
const ORDERS = 'orders|twaps?|bots?|strategies';
const BARS = 'bars?|candles|gaps?|funding|payments';

const topics = (entries: [string, string][]): Topics =>
  entries.map(([part, words]) => [new RegExp(`^(${part})$`), new RegExp(`\\b(${words})\\b`, 'i')]);

/** For rows that are missing from a table. */
const ROWS = topics([
  ['(open_)?orders', `${ORDERS}|${MARKETS}`],
  ['positions', `positions|${MARKETS}`],
  ['balances|margin|wallets|cash|holdings', `${BALANCES}|${MARKETS}`],
  ['fills', `fills|${MARKETS}`],
  ['entries', LEDGER],
  ['tickers|price', PRICES],
  ['funding(_history)?', `funding|payments|${PRICES}`],
  ['open_interest', `open interest|${PRICES}`],
  ['(orderbook.)?(bids|asks)', 'bids|asks|levels'],
  ['markets|correlations|shared_returns', `skipped|left out|${MARKETS}`],
  ['candles|values', BARS],
  ['pnl_by_(symbol|month)|fills_by_symbol|differing_fills|diverging_orders', 'orders'],
  ['ratios', 'benchmark'],
  ['logs', 'lines|messages|reading stopped'],
  ['orders|insights|trades', 'rows|reading stopped'],
]);

/** For cells and fields that are blank, by `table.column`. */
const BLANKS = topics([
  ['.*\\.(stop|stop_coverage_pct|uncovered_quantity|take_profit|stop_loss)', `${ORDERS}|contract size`],
  ['.*\\.(quantity|filled|uncovered_quantity|volume|open_interest|value)', 'contract size|contract terms'],
  ['.*\\.(base|quote|market)', MARKETS],
  ['.*\\.liquidation_distance_pct', 'liquidation'],
  ['(price|tickers|open_interest)\\..*|markets\\.quote_volume_24h', PRICES],
  ['funding(_history)?\\.(interval_hours|annualized_pct)', `intervals?|${PRICES}`],
  ['\\.orderbook\\..*', 'bids and asks'],
  ['(correlations|shared_returns)\\..*', 'skipped'],
  ['\\.(fills\\..*|pnl_basis)|backtests\\.(same_orders|first_different_order|differs_in)', 'orders'],
  ['(backtests|statistics|parameters)\\..*', 'statistics|parameters'],
]);

/** For sums and what follows from them. They change when a part is missing, and only then. */
const SUMS = topics([
  ['accounts\\..*|\\.alerts', `${BALANCES}|positions|${ORDERS}|${PRICES}`],
  ['(assets|exposure|pricing)\\..*|\\.(net_worth|unrealized_pnl|pricing\\..*)', `${BALANCES}|positions|${PRICES}`],
  [
    'pnl\\..*|\\.(realized_pnl|net_pnl|fees_paid|funding_paid|deposits|withdrawals|whole_from|pricing\\..*)',
    `${LEDGER}|${PRICES}`,
  ],
  ['totals\\..*', LEDGER],
  ['positions_without_stop\\..*', `positions|${ORDERS}|contract size`],
  ['skipped\\..*|\\.screened', 'skipped|left out'],
  ['gaps\\..*', BARS],
  ['slippage\\..*', 'slippage'],
  ['parameters\\..*', 'parameters'],
]);

function isNamed(list: Topics, part: string, text: string): boolean {
  return list.some(([parts, words]) => parts.test(part) && words.test(text));
}

function hasWordOf(name: string, text: string): boolean {
  const words = name.split(/[._ ]/).filter((word) => word.length > 2 && word !== 'pct');
  return words.some((word) => text.toLowerCase().includes(word.toLowerCase().replace(/s$/, '')));
}

export const namesRows = (table: string, text: string) => hasWordOf(table, text) || isNamed(ROWS, table, text);

export const namesBlank = (table: string, column: string, text: string) =>
  hasWordOf(column, text) || isNamed(BLANKS, `${table}.${column}`, text);

export const namesSum = (table: string, column: string, text: string) => isNamed(SUMS, `${table}.${column}`, text);

export const namesBars = (text: string) => new RegExp(`\\b(${BARS})\\b`, 'i').test(text);
