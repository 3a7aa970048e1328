import { divide } from '@marketglass/core/decimal';
import type { History } from '@marketglass/markets/capabilities';
import { gather, type Listing } from '@marketglass/markets/listing';
import type { Fill, HistoryFilter } from '@marketglass/markets/model/fill';
import { resolveSpan } from '@marketglass/markets/paging/by-time';
import { endpoints } from '../api.ts';
import { type Category, marketTypeOf, settleCoinOf } from '../categories.ts';
import { select } from '../market/selection.ts';
import type { ExecutionRow } from '../replies/trading.ts';
import type { Session } from '../session.ts';
import { withUnseenWallets } from './coverage.ts';
import { readHistory } from './history.ts';

const DEFAULT_DAYS = 30;

/** Bybit lists these payments among executions, each with the size of the whole position. */
const NOT_TRADES = ['Funding', 'SessionSettlePnL'];

function toFill(row: ExecutionRow, category: Category): Fill {
  return {
    id: row.execId,
    orderId: row.orderId,
    time: row.execTime,
    symbol: row.symbol,
    market: marketTypeOf(category, row.symbol),
    side: row.side,
    price: row.execPrice,
    quantity: category === 'inverse' ? divide(row.execQty, row.execPrice) : row.execQty,
    fee: row.execFee,
    feeCurrency: row.feeCurrency ?? settleCoinOf(category, row.symbol),
    realizedPnl: null,
    ...(row.execType !== 'Trade' && { extra: { execution_type: row.execType } }),
  };
}

export async function listFills(session: Session, filter: HistoryFilter): Promise<History<Fill>> {
  const selection = await select(session, filter);
  const span = resolveSpan(filter, session.now(), DEFAULT_DAYS);

  async function read(category: Category, baseCoin?: string): Promise<Listing<Fill>> {
    const { wholeFrom, ...listing } = await readHistory(
      session,
      {
        endpoint: endpoints.executions,
        name: `${category} fills`,
        params: { category, baseCoin, symbol: selection.onlySymbol(category) },
        pageSize: 100,
        keyOf: ({ execId, symbol, side }) => `${execId} ${symbol} ${side}`,
        timeOf: ({ execTime }) => execTime,
      },
      span,
    );
    const trades = listing.items.filter(
      (row) => !NOT_TRADES.includes(row.execType) && selection.has(category, row.symbol),
    );
    return { ...listing, items: trades.map((row) => toFill(row, category)) };
  }

  async function readOptions(): Promise<Listing<Fill>> {
    const coins = await selection.optionCoins(session);
    return gather(coins.map((coin) => ({ name: `Bybit's ${coin} option fills`, load: () => read('option', coin) })));
  }

  const parts = selection.categories.map((category) => ({
    name: `Bybit's ${category} fills`,
    load: () => (category === 'option' ? readOptions() : read(category)),
  }));
  const listing = selection.withGaps(await withUnseenWallets(session, 'fills', gather(parts)));
  return { ...listing, start: span.start, end: Math.min(span.end, span.now) };
}
