import { fieldsReader, isAbsent, Malformed, optionalNumber, readEach, readNumber, timeOrNull } from './fields.ts';
import { readSecurity, requireIdAndTicker } from './security.ts';

/**
 * A closed trade as LEAN reported it. Prices are in the security's currency. The profit, the fees and the two
 * excursions are in the account's, with the contract multiplier applied.
 */
export interface ReportedTrade {
  /** The ticker itself in the trades CSV, which has no ids. */
  securityId: string;
  ticker: string | null;
  side: 'long' | 'short' | null;
  entryTime: number | null;
  exitTime: number | null;
  entryPrice: number | null;
  exitPrice: number | null;
  /** Never negative. */
  quantity: number;
  /** Before fees. */
  pnl: number;
  fees: number | null;
  /** The worst and the best open profit. LEAN writes 0 for both where an algorithm groups its trades another way. */
  mae: number | null;
  mfe: number | null;
  isWin: boolean | null;
  /** The orders that opened and closed it, in results since September 2025. */
  orderIds: number[] | null;
}

const tradeFields = fieldsReader('trade', [
  'symbol',
  'symbols',
  'direction',
  'entryTime',
  'exitTime',
  'entryPrice',
  'exitPrice',
  'quantity',
  'profitLoss',
  'totalFees',
  'mae',
  'mfe',
  'isWin',
  'orderIds',
]);

/** A result has 0 or 1, and the trades CSV has the side of the entry. */
export function readTradeSide(direction: unknown): ReportedTrade['side'] {
  if (isAbsent(direction)) return null;
  if (/^(0|long|buy)$/i.test(String(direction))) return 'long';
  if (/^(1|short|sell)$/i.test(String(direction))) return 'short';
  throw new Malformed('the direction is neither long nor short');
}

const symbolOf = ({ symbol, symbols }: ReturnType<typeof tradeFields>): unknown =>
  Array.isArray(symbols) ? symbols[0] : symbol;

export function readReportedTrade(value: unknown): ReportedTrade {
  const trade = tradeFields(value);
  const security = readSecurity(symbolOf(trade), 'any');
  const orderIds = readEach(trade.orderIds, 'order id', (id) => readNumber(id, 'the id'));
  return {
    securityId: security.id,
    ticker: security.ticker,
    side: readTradeSide(trade.direction),
    entryTime: timeOrNull(trade.entryTime),
    exitTime: timeOrNull(trade.exitTime),
    entryPrice: optionalNumber(trade.entryPrice, 'entryPrice'),
    exitPrice: optionalNumber(trade.exitPrice, 'exitPrice'),
    quantity: readNumber(trade.quantity, 'quantity'),
    pnl: readNumber(trade.profitLoss, 'profitLoss'),
    fees: optionalNumber(trade.totalFees, 'totalFees'),
    mae: optionalNumber(trade.mae, 'mae'),
    mfe: optionalNumber(trade.mfe, 'mfe'),
    isWin: typeof trade.isWin === 'boolean' ? trade.isWin : null,
    orderIds: orderIds.length > 0 ? orderIds : null,
  };
}

/** A trade in a reply of the API, which could not be paired with its orders without its security's id. */
export function readSentTrade(value: unknown): ReportedTrade {
  requireIdAndTicker(symbolOf(tradeFields(value)));
  return readReportedTrade(value);
}

const UNKNOWN_DETAILS = {
  ticker: null,
  side: null,
  entryPrice: null,
  exitPrice: null,
  fees: null,
  mae: null,
  mfe: null,
  isWin: null,
  orderIds: null,
};

/** The store may hold trades with only their security, times, quantity and profit. */
export const lacksDetails = (stored: ReportedTrade[]) => stored.some((trade) => !('side' in trade));

export const withUnknownDetails = (stored: ReportedTrade[]): ReportedTrade[] =>
  stored.map((trade) => ({ ...UNKNOWN_DETAILS, ...trade }));
