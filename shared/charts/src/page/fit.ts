import type { Equity, Figure, Prices, Series, Table, Values } from '../figure.ts';
import { joinBars } from '../model/candles.ts';
import { coarsened, heatCaption } from '../model/heat.ts';
import { underwater } from '../model/run.ts';
import { thin } from '../model/thin.ts';
import { columnOf, formatCount } from '../numbers.ts';

/** Of all symbols together, and likewise of the equity and of all the lines. */
const MAX_POINTS = 120_000;
const MAX_TRADES = 20_000;
const MAX_TABLE_ROWS = 5000;
const MAX_HEAT_COLUMNS = 160;
const MAX_HEAT_ROWS = 100;
/** Series lose this much detail before any list loses a row. */
const SERIES_SHRINK_FIRST = 4;

function withColumns(prices: Prices): Prices {
  const { time, open, high, low, close, volume, plots } = prices;
  return {
    ...prices,
    time: columnOf(time),
    open: open && columnOf(open),
    high: high && columnOf(high),
    low: low && columnOf(low),
    close: columnOf(close),
    volume: volume && columnOf(volume),
    plots: plots?.map((plot) => ({ ...plot, values: columnOf(plot.values) })),
  };
}

/** Picks from any column the points at which a series turns or breaks, if it has more than `maxPoints`. */
function pickerOf(series: Omit<Series, 'name'>, maxPoints: number): (values: Values) => Float64Array {
  const { time } = series;
  if (time.length <= maxPoints) return columnOf;
  const places = { time: new Float64Array(time.length).map((_, at) => at), values: series.values };
  // Each stretch keeps up to four points.
  const runs = thin(places, (at) => (at * maxPoints) / 4 / time.length);
  const kept = runs.flatMap((run) => [...run, (run.at(-1) ?? 0) + 1]).slice(0, -1);
  return (values) => columnOf(kept.map((at) => values[at] ?? null));
}

function thinned(series: Series, maxPoints: number): Series {
  const pick = pickerOf(series, maxPoints);
  return { name: series.name, time: pick(series.time), values: pick(series.values) };
}

function fittedEquity(equity: Equity, maxPoints: number): Equity {
  const pick = pickerOf(equity, maxPoints);
  const needsDrawdown = equity.drawdownPct !== undefined || equity.time.length > maxPoints;
  return {
    ...equity,
    time: pick(equity.time),
    values: pick(equity.values),
    benchmark: equity.benchmark && thinned(equity.benchmark, maxPoints),
    drawdownPct: needsDrawdown ? pick(underwater(equity)) : undefined,
  };
}

function firstRows({ title, columns, rows }: Table, maxRows: number): Table {
  const cut = rows.length > maxRows ? `, the first ${formatCount(maxRows)} of ${formatCount(rows.length)} rows` : '';
  return { title: title + cut, columns, rows: rows.slice(0, maxRows) };
}

/**
 * The figure within a page's limits, each divided by `shrinking`, with a note on whatever is lost.
 * Its columns are all `Float64Array`s.
 */
export function fitted(figure: Figure, shrinking: number): Figure {
  const { prices = [], equity, lines = [], trades, heatMap } = figure;
  const maxPoints = MAX_POINTS / shrinking;
  const rowShare = Math.min(1, SERIES_SHRINK_FIRST / shrinking);
  const maxTrades = Math.floor(MAX_TRADES * rowShare);
  const barsPerCandle = Math.ceil(prices.reduce((sum, { time }) => sum + time.length, 0) / maxPoints);
  const allLines = lines.flatMap(({ series }) => series);
  const pointsPerLine = (4 * maxPoints) / Math.max(4, allLines.length);
  const isThinned =
    allLines.some(({ time }) => time.length > pointsPerLine) ||
    [equity, equity?.benchmark].some((series) => series && series.time.length > maxPoints);
  const heat = heatMap && coarsened(heatMap, MAX_HEAT_COLUMNS, MAX_HEAT_ROWS);
  const losses = [
    barsPerCandle > 1 && `To fit this page, candles are joined ${barsPerCandle} at a time.`,
    isThinned && 'To fit this page, long curves keep only the ends, the low and the high of each stretch.',
    trades &&
      trades.length > maxTrades &&
      `This page has the first ${formatCount(maxTrades)} of ${formatCount(trades.length)} trades.`,
    heat && heat !== heatMap && heatCaption(heatMap, heat),
  ].filter((note) => typeof note === 'string');
  return {
    ...figure,
    prices: prices.map((own) => withColumns(joinBars(own, barsPerCandle))),
    equity: equity && fittedEquity(equity, maxPoints),
    lines: lines.map((panel) => ({ ...panel, series: panel.series.map((own) => thinned(own, pointsPerLine)) })),
    trades: trades?.slice(0, maxTrades),
    // A block's labels are those of its first cell, so the note names the true best.
    heatMap: heat && { ...heat, values: columnOf(heat.values), best: heat === heatMap ? heat.best : undefined },
    tables: figure.tables?.map((table) => firstRows(table, Math.floor(MAX_TABLE_ROWS * rowShare))),
    notes: [...losses, ...(figure.notes ?? [])],
  };
}
