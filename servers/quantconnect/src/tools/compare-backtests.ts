import { isRecord } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { isoOrNull } from '@marketglass/core/time';
import { scan } from '@marketglass/markets/paging/by-offset';
import { fromJsonText, withSnakeCaseNames } from '@marketglass/toolkit/forgiving-input';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip, type Row, tableSchema } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import {
  type Completeness,
  HIDDEN,
  mergeWarnings,
  missingRows,
  notice,
  type OrderList,
  routes,
} from '@marketglass/venue-quantconnect';
import { hasOnlyDollarSign, statedCurrencyOf, type TextMap } from '@marketglass/venue-quantconnect/lean';
import { DEMO_BACKTEST, DEMO_PROJECT, DEMO_VARIANT } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { booksOf } from '../analysis/books.ts';
import { firstDivergence, inCsvOrder } from '../analysis/divergence.ts';
import { backtestSource, requireAtMostOne, unwrapModel } from './support/arguments.ts';
import { type Context, reporterOf } from './support/context.ts';
import { datesCovered, readEquityCurve } from './support/equity-curve.ts';
import { leanOrderRow } from './support/order-page.ts';
import { readTool } from './support/read-tool.ts';
import { openOrders, type Source, sourceOf } from './support/source.ts';
import { resultFooter, tableLimiter } from './support/tables.ts';

const LABELS = 'abcdefgh';
/** The orders that are read, in turn, until their amounts show which dollar an account is in. */
const ORDERS_FOR_CURRENCY = [100, 2000];
const TABLE_CHARACTERS = 9000;

type Compared = OrderList & { label: string; source: Source };

/** Takes plain lists too: ids under one `project_id`, or paths. */
function translate(raw: RawArguments): RawArguments {
  const args = unwrapModel(raw);
  requireAtMostOne(args, 'backtests', 'backtest_ids', 'paths');
  const { project_id, backtest_ids, paths, backtests = backtest_ids ?? paths, ...rest } = args;
  const list = fromJsonText(backtests, 'backtests');
  if (!Array.isArray(list)) return { ...rest, backtests: list };
  const toSource = (item: unknown) => {
    if (typeof item !== 'string') return isRecord(item) ? withSnakeCaseNames(item) : item;
    const isId = backtest_ids !== undefined || (paths === undefined && project_id && !/[./\\]/.test(item));
    return isId ? { backtest_id: item } : { path: item };
  };
  const sources = list.map(toSource);
  if (project_id === undefined) return { ...rest, backtests: sources };
  const isInProject = (source: unknown): source is RawArguments =>
    isRecord(source) && !source.path && String(source.project_id ?? project_id) === String(project_id);
  if (!sources.some(isInProject)) throw invalidInput('project_id applies to none of the backtests. Leave it out.');
  return { ...rest, backtests: sources.map((source) => (isInProject(source) ? { ...source, project_id } : source)) };
}

function sideBySide(key: string, runs: Compared[], mapOf: (run: Compared) => TextMap, onlyDiffering: boolean): Row[] {
  const known = runs.filter(({ summary }) => summary);
  const maps = known.map((run) => new Map(Object.entries(mapOf(run))));
  // Two hidden values may differ, so they are never left out as equal.
  const mayDiffer = (name: string) =>
    new Set(maps.map((map) => map.get(name))).size > 1 || maps.some((map) => map.get(name)?.includes(HIDDEN));
  return [...new Set(maps.flatMap((map) => [...map.keys()]))]
    .filter((name) => !onlyDiffering || mayDiffer(name))
    .map((name) => {
      const cells = known.map(({ label }, index) => [label, maps[index]?.get(name)]);
      return { [key]: clip(name, 100), ...Object.fromEntries(cells) };
    });
}

async function currencyOf({ list, summary, completeness }: Compared, context: Context): Promise<string | null> {
  if (!summary || !hasOnlyDollarSign(summary)) return statedCurrencyOf(summary);
  for (const wanted of ORDERS_FOR_CURRENCY) {
    const read = await scan(list, { from: 0, wanted, timing: context.runtime.timing, report: reporterOf(context) });
    const orders = read.found.map(({ row }) => row);
    const complete = completeness.complete && read.next === null && missingRows(list, read).complete;
    const { dollar } = booksOf({
      kind: 'result',
      orders,
      trades: summary.trades,
      summary,
      asOf: read.asOf,
      complete,
      warnings: [],
    });
    if (dollar && !dollar.isDefault) return dollar.currency;
    if (read.next === null || read.interruption) break;
  }
  return statedCurrencyOf(summary);
}

/** The rows that tell whether the statistics below them can be compared at all. */
async function periodAndCurrency(runs: Compared[], context: Context): Promise<Row[]> {
  const facts = await Promise.all(
    runs.map(async (run) => {
      const { label, summary, source } = run;
      const dates = summary && datesCovered(summary, await readEquityCurve(source, summary, context));
      return {
        label,
        Start: isoOrNull(dates?.start ?? null),
        End: isoOrNull(dates?.end ?? null),
        'Account Currency': await currencyOf(run, context),
      };
    }),
  );
  return (['Start', 'End', 'Account Currency'] as const).map((statistic) => ({
    statistic,
    ...Object.fromEntries(facts.map((fact) => [fact.label, fact[statistic]])),
  }));
}

async function firstOrders({ list }: Compared, wanted: number, context: Context) {
  const read = await scan(list, { from: 0, wanted, timing: context.runtime.timing, report: reporterOf(context) });
  if (read.interruption) throw read.interruption;
  return {
    orders: read.found.map(({ row }) => row),
    hasMore: read.next !== null,
    completeness: missingRows(list, read),
  };
}

/** Runs usually diverge early, so their orders are fetched only as far as they agree. */
async function divergenceOf(base: Compared, other: Compared, context: Context) {
  for (let wanted = 100; ; wanted *= 4) {
    const a = await firstOrders(base, wanted, context);
    const b = await firstOrders(other, wanted, context);
    const arrange = [a, b].some(({ orders }) => orders[0]?.id === null)
      ? inCsvOrder
      : <Orders>(orders: Orders) => orders;
    const found = firstDivergence(arrange(a.orders), arrange(b.orders));
    const isSure = [a, b].every(({ orders, hasMore }) => !hasMore || (found && found.index < orders.length * 0.9));
    if (isSure) return { found, completeness: mergeWarnings(a.completeness, b.completeness) };
  }
}

function absenceNote(run: Compared, runs: Compared[], part: 'statistics' | 'parameters') {
  const has = ({ summary }: Compared) => Object.keys(summary?.[part] ?? {}).length > 0;
  return !has(run) && (!run.summary || runs.some(has)) && notice(`This source holds no ${part}.`);
}

function labelled({ label }: Compared, { complete, warnings }: Completeness): Completeness {
  return { complete, warnings: warnings.map((warning) => `${label}: ${warning}`) };
}

export const compareBacktests = readTool({
  name: 'compare_backtests',
  title: 'Compare backtests',
  description:
    'Sets backtests, labelled a, b..., side by side: dates, currency, statistics, parameters that differ, and the first order at which each diverges from a.',
  routes: [...routes.backtestOrders, ...routes.backtestChart],
  input: z.object({ backtests: z.array(z.object(backtestSource)).min(2).max(LABELS.length) }),
  translate,
  output: z.object({
    backtests: tableSchema,
    statistics: tableSchema,
    parameters: tableSchema,
    diverging_orders: tableSchema,
    ...trustOutput,
  }),
  example: { backtests: [DEMO_BACKTEST, DEMO_VARIANT].map((id) => ({ project_id: DEMO_PROJECT, backtest_id: id })) },
  async run({ backtests }, context) {
    const runs: Compared[] = [];
    for (const source of backtests.map(sourceOf)) {
      runs.push({ ...(await openOrders(source, context)), source, label: LABELS.charAt(runs.length) });
    }
    const summaries: Row[] = [];
    const orders: Row[] = [];
    const completeness: Completeness[] = [];
    for (const [index, run] of runs.entries()) {
      const { label, summary } = run;
      const divergence = index > 0 && runs[0] ? await divergenceOf(runs[0], run, context) : undefined;
      const found = divergence?.found;
      const source = backtests[index]?.path ?? backtests[index]?.backtest_id;
      const verdict = { same_orders: divergence && !found, first_different_order: found && found.index + 1 };
      summaries.push({ label, name: summary?.name, source, ...verdict, differs_in: found?.parts.join(', ') });
      for (const [side, order] of found?.pair.entries() ?? []) {
        if (order) orders.push({ pair: `a-${label}`, backtest: side ? label : 'a', ...leanOrderRow(order) });
      }
      const absences = (['statistics', 'parameters'] as const).map((part) => absenceNote(run, runs, part));
      completeness.push(labelled(run, mergeWarnings(run.completeness, divergence?.completeness, ...absences)));
    }
    const { table, completeness: limitWarnings } = tableLimiter(TABLE_CHARACTERS);
    const statistics = sideBySide('statistic', runs, ({ summary }) => summary?.statistics ?? {}, false);
    const parameters = sideBySide('parameter', runs, ({ summary }) => summary?.parameters ?? {}, true);
    return {
      backtests: table('backtests', summaries),
      statistics: table('statistics', [...(await periodAndCurrency(runs, context)), ...statistics]),
      parameters: table('parameters', parameters),
      diverging_orders: table('diverging_orders', orders),
      ...resultFooter(Date.now(), ...completeness, limitWarnings()),
    };
  },
});
