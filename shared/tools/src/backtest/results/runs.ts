import { hash } from 'node:crypto';
import type { Curve } from '@marketglass/backtest/report/curve';
import type { Report } from '@marketglass/backtest/report/report';
import { countTrades, firstTrades, type TradeDetail } from '@marketglass/backtest/simulation/trade';
import { CodedError } from '@marketglass/core/errors';
import { quote, withoutSecrets } from '@marketglass/core/secrets';
import { isoTime } from '@marketglass/core/time';
import type { PerformanceReport } from '@marketglass/performance/report';
import { cacheOf } from '@marketglass/store/cache';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import type { BacktestResult } from './backtest-result.ts';

/** This many trades take about 9 MB of the cache. */
const MAX_KEPT_TRADES = 100_000;

export interface Run {
  result: BacktestResult;
  symbols: string[];
  ranAt: string;
  /** Packed, and no more than `MAX_KEPT_TRADES`. */
  trades: Float64Array;
  /** One for each of those trades, if a script made them. */
  details?: TradeDetail[] | undefined;
  curve: Curve;
  /** Computed on the full curve. Runs that were stored before there were reports have none. */
  performance?: PerformanceReport | undefined;
}

/** A run as JSON, for the disk and Redis. */
type StoredRun = Pick<Run, 'result' | 'symbols' | 'ranAt' | 'details' | 'performance'> & {
  trades: string;
  curve: Record<keyof Curve, string>;
};

export type Owner = Pick<ToolContext<unknown>, 'runtime' | 'caller'>;

export const encode = (values: Float64Array) =>
  Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64');

export const decode = (text: string) => new Float64Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);

function mapCurve<From, To>(curve: Record<keyof Curve, From>, convert: (values: From) => To) {
  const { time, equity, benchmark, drawdownPct } = curve;
  return {
    time: convert(time),
    equity: convert(equity),
    benchmark: convert(benchmark),
    drawdownPct: convert(drawdownPct),
  };
}

const slotOf = ({ caller }: Owner, id: string) =>
  ({ kind: 'runs', key: `backtest-run ${JSON.stringify([caller, id])}` }) as const;

function idOf({ caller }: Owner, plain: object, packedTrades: string, details: unknown): string {
  const content = JSON.stringify({ ...plain, as_of: null, caller }) + packedTrades + (JSON.stringify(details) ?? '');
  return `bt_${hash('sha256', content).slice(0, 16)}`;
}

const storedRun = z.object({
  result: z.record(z.string(), z.unknown()),
  symbols: z.array(z.string()),
  ranAt: z.iso.datetime(),
  trades: z.base64(),
  details: z.array(z.unknown()).optional(),
  curve: z.record(z.enum(['time', 'equity', 'benchmark', 'drawdownPct']), z.base64()),
});

/** A run's id is a checksum of its result and its trades. Its other parts are checked against the result. */
function isIntact(owner: Owner, id: string, value: unknown): boolean {
  const { data: run } = storedRun.safeParse(value);
  if (!run) return false;
  const { run_id: ownId, ...plain } = run.result;
  if (ownId !== id || idOf(owner, plain, run.trades, run.details) !== id || run.symbols.join(', ') !== plain.symbol)
    return false;
  const curve = mapCurve(run.curve, decode);
  const { time } = curve;
  return (
    Object.values(curve).every((values) => values.length === time.length && values.every(Number.isFinite)) &&
    isoTime(time[0] ?? 0) === plain.period_start &&
    time.every((open, point) => open > (time[point - 1] ?? -Infinity))
  );
}

/** Keeps a run for its caller, by the time `kept` resolves. The id follows from the content, so a repeat takes no more room. */
export function keepRun(owner: Owner, plain: BacktestResult, report: Report): { run: Run; kept: Promise<void> } {
  const trades = firstTrades(report.trades, MAX_KEPT_TRADES);
  const packed = encode(trades);
  const details = report.tradeDetails?.slice(0, MAX_KEPT_TRADES);
  const { performance } = report;
  const id = idOf(owner, plain, packed, details);
  const symbols = report.perSymbol.map(({ symbol }) => symbol);
  const common = { result: { run_id: id, ...plain }, symbols, details, performance, ranAt: isoTime(Date.now()) };
  // A key may have been typed into a script's title, an input or an order's comment.
  const stored: StoredRun = { ...withoutSecrets(common), trades: packed, curve: mapCurve(report.chartCurve, encode) };
  const kept = cacheOf(owner.runtime).set(slotOf(owner, id), stored);
  return { run: { ...common, trades, curve: report.chartCurve }, kept };
}

export async function findRun(owner: Owner, id: string): Promise<Run> {
  const isSound = (value: unknown) => isIntact(owner, id, value);
  const stored = await cacheOf(owner.runtime).get<StoredRun>({ ...slotOf(owner, id), isSound });
  if (stored) return { ...stored, trades: decode(stored.trades), curve: mapCurve(stored.curve, decode) };
  const life = owner.runtime.disk || owner.runtime.sharedStore ? 'for up to 30 days' : 'until the server restarts';
  const advice = `Only your own recent runs are kept, ${life}. Run the backtest again.`;
  throw new CodedError('not_found', `There is no run ${quote(id, 40)}. ${advice}`);
}

export function unkeptTradeWarnings({ result, trades }: Run): string[] {
  const isWhole = countTrades(trades) === result.total_trades;
  return isWhole ? [] : [`Only the first ${countTrades(trades)} of ${result.total_trades} trades were kept.`];
}
