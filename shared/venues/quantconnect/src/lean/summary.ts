import { fieldsReader, optionalNumber, optionalText, readEach, readMap, timeOrNull } from './fields.ts';
import { type ReportedTrade, readReportedTrade } from './reported-trade.ts';

export type TextMap = Record<string, string>;

/** All that we read of a backtest besides its orders and charts. Plain data, since replicas share it as JSON. */
export interface Summary {
  name: string | null;
  note: string | null;
  status: string | null;
  /** Null where the source does not tell. */
  isFinished: boolean | null;
  progress: number | null;
  error: string | null;
  stackTrace: string | null;
  createdAt: number | null;
  start: number | null;
  end: number | null;
  accountCurrency: string | null;
  orderCount: number | null;
  parameters: TextMap;
  /** Set where the API left them out, which is not the same as a run that has none. */
  lacksParameters?: boolean;
  statistics: TextMap;
  runtimeStatistics: TextMap;
  chartNames: string[];
  tradeTotals: { count: number | null; wins: number | null; pnl: number | null; fees: number | null };
  trades: ReportedTrade[];
}

/** The API's backtest and LEAN's result file hold the same facts, partly under different names. */
export const resultFields = fieldsReader('the result', [
  'name',
  'note',
  'status',
  'completed',
  'progress',
  'error',
  'stacktrace',
  'created',
  'backtestStart',
  'backtestEnd',
  'parameterSet',
  'statistics',
  'runtimeStatistics',
  'totalPerformance',
  'charts',
  'orders',
  'state',
  'algorithmConfiguration',
  'accountCurrency',
  'holdings',
  'cash',
]);
export const stateFields = fieldsReader('state', [
  'name',
  'status',
  'startTime',
  'orderCount',
  'runtimeError',
  'stackTrace',
]);
const setupFields = fieldsReader('algorithmConfiguration', [
  'name',
  'accountCurrency',
  'parameters',
  'startDate',
  'endDate',
]);
const performanceFields = fieldsReader('totalPerformance', ['tradeStatistics', 'closedTrades']);
const totalsFields = fieldsReader('tradeStatistics', [
  'totalNumberOfTrades',
  'numberOfWinningTrades',
  'totalProfitLoss',
  'totalFees',
]);
const pairFields = fieldsReader('parameter', ['key', 'name', 'value']);

/** Names with their plain values, given as a map or as a list of pairs. */
export function readTextMap(value: unknown, name: string): TextMap {
  const entries = Array.isArray(value)
    ? value.map(pairFields).map((pair) => [pair.key ?? pair.name, pair.value])
    : Object.entries(readMap(value, name));
  const textOf = (part: unknown) => (typeof part === 'object' && part !== null ? 'unknown_value' : String(part ?? ''));
  return Object.fromEntries(entries.map((entry) => entry.map(textOf)));
}

/** The number in a statistic such as `-$6,511.53`, `42%` or, from old machines set to other locales, `€3.010,87`. */
export function statisticValue(text: string | undefined): number | null {
  const digits = /^\D{0,8}(\d[\d.,]{0,40}) ?%?$/.exec(text ?? '')?.[1];
  if (!digits) return null;
  const hasDecimalComma = /,\d{1,2}$/.test(digits) || (text?.endsWith('%') && !digits.includes('.'));
  const size = Number(hasDecimalComma ? digits.replaceAll('.', '').replace(',', '.') : digits.replaceAll(',', ''));
  if (Number.isNaN(size)) return null;
  return text?.includes('-') ? -size : size;
}

function isFinished(completed: unknown, status: string | null): boolean | null {
  if (/error/i.test(status ?? '')) return true;
  if (completed === true || completed === 'true' || completed === 1) return true;
  if (completed === false || completed === 'false' || completed === 0) return false;
  if (/running|queue|initializing|history|logging/i.test(status ?? '')) return false;
  return /completed|stopped|liquidated|deleted/i.test(status ?? '') || null;
}

export function readSummary(value: unknown, readTrade = readReportedTrade): Summary {
  const result = resultFields(value);
  const state = stateFields(result.state);
  const setup = setupFields(result.algorithmConfiguration);
  const performance = performanceFields(result.totalPerformance);
  const totals = totalsFields(performance.tradeStatistics);
  const statistics = readTextMap(result.statistics, 'statistics');
  const status = optionalText(result.status ?? state.status, 'status');
  return {
    name: optionalText(result.name ?? setup.name ?? state.name, 'name'),
    note: optionalText(result.note, 'note'),
    status,
    isFinished: isFinished(result.completed, status),
    progress: optionalNumber(result.progress, 'progress'),
    error: optionalText(result.error ?? state.runtimeError, 'error'),
    stackTrace: optionalText(result.stacktrace ?? state.stackTrace, 'stacktrace'),
    createdAt: timeOrNull(result.created ?? state.startTime),
    start: timeOrNull(result.backtestStart ?? setup.startDate),
    end: timeOrNull(result.backtestEnd ?? setup.endDate),
    // A live result has no configuration, and names the currency beside its cash book.
    accountCurrency:
      optionalText(setup.accountCurrency ?? result.accountCurrency, 'accountCurrency')?.slice(0, 20) ?? null,
    orderCount: statisticValue(statistics['Total Orders']) ?? optionalNumber(state.orderCount, 'OrderCount'),
    parameters: readTextMap(result.parameterSet ?? setup.parameters, 'parameters'),
    statistics,
    runtimeStatistics: readTextMap(result.runtimeStatistics, 'runtimeStatistics'),
    chartNames: Object.keys(readMap(result.charts, 'charts')),
    tradeTotals: {
      count: optionalNumber(totals.totalNumberOfTrades, 'totalNumberOfTrades'),
      wins: optionalNumber(totals.numberOfWinningTrades, 'numberOfWinningTrades'),
      pnl: optionalNumber(totals.totalProfitLoss, 'totalProfitLoss'),
      fees: optionalNumber(totals.totalFees, 'totalFees'),
    },
    trades: readEach(performance.closedTrades, 'closed trade', readTrade),
  };
}
