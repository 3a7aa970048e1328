import type { Figure } from '@marketglass/charts/figure';
import { fitTable, toTable } from '@marketglass/toolkit/table';
import { reportParts } from '@marketglass/tools/performance/report-figure';
import { presentReport } from '@marketglass/tools/performance/report-result';
import { IST_OFFSET_MS, type RunRecord } from '../strategy/run-record.ts';
import { equityRow, RESULT_CHARACTERS, runHeadline } from './run-result.ts';

const CURRENCY = 'INR';
export const REPORT_NUMBERS = 'equity pages the curve. get_strategy_run without report pages the trades.';

/** The performance report, with a page of the equity curve that starts at the point `from`. */
export function presentRunReport(record: RunRecord, from: number, limit: number) {
  const { complete, warnings, as_of, ...headline } = runHeadline(record);
  const report = presentReport(record.report, { timezone: 'Asia/Kolkata' });
  const { curve, curvePoints } = record;
  const thinning = `${curve.length} of ${curvePoints} points, with the highs and lows. The figures come from all of them`;
  const result = {
    ...headline,
    currency: CURRENCY,
    ...report,
    assumptions: {
      ...record.assumptions,
      ...report.assumptions,
      ...(curve.length < curvePoints && { equity: thinning }),
    },
    complete,
    warnings: [...warnings, ...report.warnings],
    as_of,
  };
  const room = RESULT_CHARACTERS - JSON.stringify(result).length;
  return { ...result, equity: fitTable(curve.slice(from, from + limit).map(equityRow), room) };
}

export function runFigure(record: RunRecord, isSimulated: boolean): Figure {
  const { summary, profit, report, curve } = record;
  const parts = reportParts(report);
  const charges = Object.entries(record.charges).map(([charge, rupees]) => ({ charge, rupees }));
  return {
    title: record.name,
    subtitle: `Paper trading on ${summary.mode === 'live' ? 'live' : 'replayed'} prices · ${summary.status}`,
    isSimulated,
    currency: CURRENCY,
    zoneMs: IST_OFFSET_MS,
    stats: [
      { label: 'Net profit', value: profit.net, unit: CURRENCY, isChange: true },
      { label: 'Before charges', value: profit.gross, unit: CURRENCY, isChange: true },
      { label: 'Charges', value: profit.charges, unit: CURRENCY },
      { label: 'Return', value: report.ratios.total_return_pct, unit: '%', isChange: true },
      { label: 'Max drawdown', value: report.ratios.max_drawdown_pct, unit: '%' },
      { label: 'Trades', value: record.trades.length },
    ],
    equity: {
      time: curve.map(([time]) => time),
      values: curve.map(([, equity]) => equity),
      drawdownPct: curve.map(([, , drawdownPct]) => drawdownPct),
      startingBalance: record.startingBalance,
    },
    trades: record.trades.map(({ product, grossPnl, charges: _, exitReason, ...trade }) => ({
      ...trade,
      note: exitReason,
    })),
    ...parts,
    tables: [
      { title: 'Charges', ...toTable(charges) },
      { title: 'Positions', ...toTable(record.positions) },
      ...parts.tables,
    ].filter(({ rows }) => rows.length > 0),
    notes: [`Funds: ${record.assumptions.funds}.`, ...record.warnings],
  };
}
