// Checks the answers about crypto accounts against each venue's books.
import { lazy } from '@marketglass/core/lazy';
import { DEMO_KEYS } from '@marketglass/venue-bitget/simulator';
import { priceOf as hyperliquidPrice } from '@marketglass/venue-hyperliquid/simulator/markets';
import { NOW } from '../clock.ts';
import type { Row } from '../judge/answer.ts';
import type { Subject } from '../subjects.ts';
import type { Books } from './account.ts';
import { binanceBooks } from './binance.ts';
import { bitgetBooks } from './bitget.ts';
import { btseBooks } from './btse.ts';
import { bybitBooks } from './bybit.ts';
import { type Check, total } from './check.ts';
import { coinbaseBooks } from './coinbase.ts';
import { hyperliquidBooks } from './hyperliquid.ts';
import { krakenBooks } from './kraken.ts';
import { priceAt } from './markets.ts';
import { okxBooks } from './okx.ts';

type AccountBooks = Books & { pastOrders?: Row[] };

const BOOKS: Record<string, () => Promise<AccountBooks>> = {
  binance: lazy(binanceBooks),
  bitget: lazy(() => bitgetBooks(false)),
  btse: lazy(btseBooks),
  bybit: lazy(bybitBooks),
  coinbase: lazy(coinbaseBooks),
  hyperliquid: lazy(hyperliquidBooks),
  kraken: lazy(krakenBooks),
  okx: lazy(okxBooks),
};
const unifiedBooks = lazy(() => bitgetBooks(true));

const MONEY_TYPES = ['realized_pnl', 'fee', 'funding', 'deposit', 'withdrawal'];
/** The books take a stablecoin as a dollar, and price a coin at the entry's time, not at the day's close. */
const PRICING = 0.005;

const dollarsOf = (asset: unknown, time = NOW) =>
  asset === 'HYPE' ? hyperliquidPrice('HYPE', time) : /^USD/.test(String(asset)) ? 1 : priceAt(asset, time);

/** Every row of one list, from each account that the call asks about. */
async function held({ stage, example }: Subject, list: keyof AccountBooks): Promise<Row[]> {
  if (stage.environment.BITGET_API_KEY === DEMO_KEYS.unified) return (await unifiedBooks())[list];
  const isOneVenue = stage.server.name in BOOKS;
  const accounts = isOneVenue
    ? [stage.server.name]
    : ((example.accounts as string[] | undefined) ?? Object.keys(BOOKS));
  const lists = accounts.map(async (account) => {
    const rows = (await BOOKS[account]?.())?.[list] ?? [];
    return isOneVenue ? rows : rows.map((row) => ({ account, ...row }));
  });
  return (await Promise.all(lists)).flat();
}

function inSpan(rows: Row[], { truth: { fields } }: Subject): Row[] {
  const [start, end] = [Date.parse(String(fields.get('start'))), Date.parse(String(fields.get('end'))) || NOW + 1];
  return rows.filter((row) => {
    const time = Date.parse(String(row.time ?? row.created_at));
    return time >= start && time < end;
  });
}

const ofMoney = (rows: Row[] = []) => rows.filter(({ type }) => MONEY_TYPES.includes(String(type)));

/** The examples ask for futures, for every market of BTC in USDT, or for everything. */
function isAskedFor({ symbol, market }: Row, { example }: Subject): boolean {
  if (example.market === 'futures') return market !== 'spot';
  return example.symbol === undefined || /^BTC(-?USDT|-PERP|-\d+)$/.test(String(symbol));
}

async function checkProfit(subject: Subject, check: Check): Promise<void> {
  const { fields } = subject.truth;
  const currency = fields.get('currency');
  const entries = inSpan(await held(subject, 'entries'), subject);
  const worth = ({ asset, amount, time }: Row) => {
    const at = Date.parse(String(time));
    return (Number(amount) * dollarsOf(asset, at)) / dollarsOf(currency, at);
  };
  const sumOf = (wanted: string) =>
    total(
      entries.filter(({ type }) => type === wanted),
      worth,
    );
  const sums = {
    realized_pnl: sumOf('realized_pnl'),
    fees_paid: -sumOf('fee'),
    funding_paid: -sumOf('funding'),
    deposits: sumOf('deposit'),
    withdrawals: -sumOf('withdrawal'),
  };
  // A coin moves by a few percent between an entry and the day's close.
  const given = Object.fromEntries(fields);
  check.row('the total', given, sums, currency === 'USD' ? PRICING : 0.1);
  check.value(
    'net_pnl',
    given.net_pnl,
    Number(given.realized_pnl) - Number(given.fees_paid) - Number(given.funding_paid),
    1e-4,
  );
}

async function checkNetWorth(subject: Subject, check: Check): Promise<void> {
  const { fields, allRows } = subject.truth;
  const [balances, positions] = [await held(subject, 'balances'), await held(subject, 'positions')];
  // An inverse contract's profit is in its coin.
  const isInverse = ({ symbol }: Row) => /^(BTCUSD|ETH-USD-SWAP|PI_XBTUSD)$/.test(String(symbol));
  const profitOf = (row: Row) => Number(row.unrealized_pnl) * (isInverse(row) ? priceAt(row.symbol, NOW) : 1);
  for (const { account, value } of allRows.get('accounts') ?? []) {
    const own = (rows: Row[]) => rows.filter((row) => (row.account ?? account) === account);
    // Bitget's balances count open profit already.
    const profit = account === 'bitget' ? 0 : total(own(positions), profitOf);
    check.value(
      `the value of ${account}`,
      value,
      total(own(balances), (row) => Number(row.total) * dollarsOf(row.asset)) + profit,
      PRICING,
    );
  }
  check.value(
    'net_worth',
    fields.get('net_worth'),
    total(allRows.get('accounts') ?? [], ({ value }) => value),
    1e-5,
  );
  check.value('unrealized_pnl', fields.get('unrealized_pnl'), total(positions, profitOf), PRICING);
}

export async function checkAccounts(subject: Subject, check: Check): Promise<void> {
  const { name, truth } = subject;
  const rowsOf = (table: string) => truth.allRows.get(table);
  for (const table of ['positions', 'balances'] as const) {
    if (rowsOf(table)) check.rows(table, rowsOf(table), await held(subject, table));
  }
  if (name.endsWith('order_history'))
    check.rows('orders', rowsOf('orders'), inSpan(await held(subject, 'pastOrders'), subject));
  else if (rowsOf('orders'))
    check.rows('orders', rowsOf('orders'), await held(subject, 'orders'), name === 'btse_get_order');
  if (rowsOf('open_orders')) check.rows('open_orders', rowsOf('open_orders'), await held(subject, 'orders'));
  if (rowsOf('fills')) {
    check.rows(
      'fills',
      rowsOf('fills'),
      inSpan(await held(subject, 'fills'), subject).filter((row) => isAskedFor(row, subject)),
    );
  }
  if (rowsOf('entries')) {
    // BTSE's wallet history has no rows for trades.
    const isListed = ({ type }: Row) => name.endsWith('ledger') || type === 'funding' || type === 'deposit';
    check.rows(
      'entries',
      ofMoney(rowsOf('entries')),
      ofMoney(inSpan(await held(subject, 'entries'), subject)).filter(isListed),
    );
  }
  if (rowsOf('pnl')) await checkProfit(subject, check);
  if (truth.fields.has('net_worth')) await checkNetWorth(subject, check);
}
