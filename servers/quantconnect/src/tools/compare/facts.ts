// What a comparison keeps of each run. It is small, so that eight large runs need not be in memory at once.
import { isoOrNull } from '@marketglass/core/time';
import { clip, type Row } from '@marketglass/toolkit/table';
import { type Completeness, HIDDEN, incomplete, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import type { Point, TextMap } from '@marketglass/venue-quantconnect/lean';
import { checkCashFlows } from '../../analysis/cash-flows.ts';
import type { Period } from '../../analysis/comparison/period.ts';
import type { Context } from '../support/context.ts';
import { datesCovered, readCurvesIfAny, whyThinned } from '../support/equity-curve.ts';
import { currencyOf, type OpenRun, runTitleOf } from '../support/runs.ts';

type Part = 'statistics' | 'parameters';

export interface RunFacts {
  label: string;
  name: string;
  /** Null for a source that holds orders or trades alone. */
  stated: Record<Part, TextMap> | null;
  /** The parts that every cloud backtest has, and that QuantConnect did not send. */
  unsent: Part[];
  start: number | null;
  end: number | null;
  /** The dates that it is compared over. */
  period: Period | undefined;
  currency: string | null;
  equity: Point[];
  /** False where money that was paid in or out would pass for a return. */
  hasReturns: boolean;
  isApproximate: boolean;
  completeness: Completeness;
}

/** The earliest and the latest of a run's times. A file that states no dates has those of its orders or trades. */
function periodOf({ local }: OpenRun, stated: (number | null)[], hasCurve: boolean): Period | undefined {
  const own = hasCurve
    ? []
    : (local?.orders ?? []).flatMap((order) => [order.createdAt, order.filledAt, order.events?.at(-1)?.time]);
  const reported = hasCurve ? [] : (local?.trades ?? []).flatMap(({ entryTime, exitTime }) => [entryTime, exitTime]);
  const times = [...stated, ...own, ...reported].filter((time) => typeof time === 'number');
  if (times.length < 2) return undefined;
  return { start: times.reduce((a, b) => Math.min(a, b)), end: times.reduce((a, b) => Math.max(a, b)) };
}

function unsentParts({ source, summary }: OpenRun): Part[] {
  if (!('backtestId' in source) || !summary) return [];
  const statistics: Part[] = Object.keys(summary.statistics).length === 0 ? ['statistics'] : [];
  return summary.lacksParameters ? [...statistics, 'parameters'] : statistics;
}

export async function factsOf(run: OpenRun, label: string, context: Context): Promise<RunFacts> {
  const { source, summary } = run;
  // The curve also sets the dates over which runs are compared, so one that cannot be read fails the call.
  const curves = await readCurvesIfAny(source, summary, context);
  const { equity } = curves;
  const { start, end } = summary ? datesCovered(summary, equity) : { start: null, end: null };
  const thinned = whyThinned(curves, run.kind === 'live');
  const { whyNoReturns, caveat } = checkCashFlows(run, equity);
  return {
    label,
    name: runTitleOf(source, summary?.name),
    stated: summary && { statistics: summary.statistics, parameters: summary.parameters },
    unsent: unsentParts(run),
    start,
    end,
    period: periodOf(run, [start, end], equity.length > 0),
    currency: await currencyOf(run, context),
    equity,
    hasReturns: !whyNoReturns,
    isApproximate: thinned !== undefined,
    completeness: mergeWarnings(
      run.completeness,
      curves,
      whyNoReturns
        ? incomplete(`Its returns are null. ${whyNoReturns}`)
        : !!thinned && incomplete(`${thinned} So its returns are approximate.`),
      caveat,
    ),
  };
}

export function sideBySide(key: string, runs: RunFacts[], part: Part): Row[] {
  const known = runs.filter(({ stated }) => stated);
  const maps = known.map(({ stated }) => new Map(Object.entries(stated?.[part] ?? {})));
  // Two hidden values may differ, so they are never left out as equal.
  const mayDiffer = (name: string) =>
    new Set(maps.map((map) => map.get(name))).size > 1 || maps.some((map) => map.get(name)?.includes(HIDDEN));
  return [...new Set(maps.flatMap((map) => [...map.keys()]))]
    .filter((name) => part === 'statistics' || mayDiffer(name))
    .map((name) => {
      const cells = known.map(({ label }, index) => [label, maps[index]?.get(name)]);
      return { [key]: clip(name, 100), ...Object.fromEntries(cells) };
    });
}

/** The rows that tell whether the statistics below them can be compared at all. */
export function datesAndCurrency(runs: RunFacts[]): Row[] {
  const row = (statistic: string, cellOf: (run: RunFacts) => string | null) => ({
    statistic,
    ...Object.fromEntries(runs.map((run) => [run.label, cellOf(run)])),
  });
  return [
    row('Start', ({ start }) => isoOrNull(start)),
    row('End', ({ end }) => isoOrNull(end)),
    row('Account Currency', ({ currency }) => currency),
  ];
}

export function absenceNotes(run: RunFacts, runs: RunFacts[]): Completeness {
  const lacks = (part: Part) => {
    if (run.unsent.includes(part)) return incomplete(`Its ${part} are missing, since QuantConnect did not send them.`);
    const has = ({ stated }: RunFacts) => Object.keys(stated?.[part] ?? {}).length > 0;
    return !has(run) && (!run.stated || runs.some(has)) && notice(`This source holds no ${part}.`);
  };
  const lacksCurve = run.equity.length === 0 && runs.some(({ equity }) => equity.length > 0);
  return mergeWarnings(
    lacks('statistics'),
    lacks('parameters'),
    lacksCurve && notice('This source holds no equity curve, so its returns are null.'),
  );
}

export function labelled(label: string, { complete, warnings }: Completeness): Completeness {
  return { complete, warnings: warnings.map((warning) => `${label}: ${warning}`) };
}
