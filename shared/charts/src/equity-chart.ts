import { drawdownsOf } from '@marketglass/performance/drawdowns';
import { extentOf, formatChange, formatNumber } from './numbers.ts';
import {
  type Box,
  emptyPage,
  type Heading,
  type LegendEntry,
  legend,
  lineEntry,
  MARGIN,
  PLOT_TOP,
  page,
  WIDTH,
} from './page.ts';
import { COLORS, element, round, text } from './svg.ts';
import { drawTimeAxis, roundTimes, timeScale } from './time-axis.ts';
import { drawArea, drawLine, trace } from './trace.ts';
import { drawValueAxis, plotLeft, valueAxis } from './value-axis.ts';

export interface TradeMark {
  side: 'long' | 'short';
  entryTime: number;
  /** Absent while the position is open. */
  exitTime?: number | null;
  pnl?: number | null;
}

export interface EquityChart extends Heading {
  /** Ascending, in epoch milliseconds. */
  time: ArrayLike<number>;
  equity: ArrayLike<number>;
  /** The first peak, and what returns are measured from. By default the first equity. */
  startingBalance?: number;
  /** What holding would be worth at each time, in the same money as the equity. */
  benchmark?: ArrayLike<number | null>;
  benchmarkName?: string;
  /** Percent below the peak, of either sign. Give it with a thinned equity, whose own peaks may be missing. */
  drawdownPct?: ArrayLike<number>;
  trades?: readonly TradeMark[];
  /** How far the market's clock is ahead of UTC. */
  zoneMs?: number;
}

const HEIGHT = 740;
const EQUITY_BOTTOM = 500;
const DRAWDOWN_TOP = 548;
const DRAWDOWN_BOTTOM = HEIGHT - 60;
/** More marks than this would hide the line, so they move to a strip beneath it. */
const MAX_MARKED_TRADES = 60;

type Scale = (value: number) => number;

function drawdowns({ equity, drawdownPct }: EquityChart, start: number): Float64Array {
  return Float64Array.from(drawdownPct ?? drawdownsOf(equity, start), (percent) => -Math.abs(percent));
}

/** The equity on the drawn line at a moment, interpolated between the points of a thinned curve. */
function equityAt({ time, equity }: EquityChart, moment: number): number {
  let low = 0;
  let high = time.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((time[middle] ?? 0) <= moment) low = middle;
    else high = middle;
  }
  const from = time[low] ?? 0;
  const to = time[high] ?? 0;
  const before = equity[low] ?? 0;
  const after = equity[high] ?? 0;
  return to > from ? before + ((after - before) * (moment - from)) / (to - from) : before;
}

const outlined = { stroke: COLORS.paper, 'stroke-width': 1 };
const triangle = (direction: number) => (x: number, y: number) =>
  element('path', {
    d: `M${round(x)} ${round(y - 5 * direction)}l5.5 ${10 * direction}h-11z`,
    fill: COLORS.ink,
    ...outlined,
  });
const dot = (fill: string) => (cx: number, cy: number) => element('circle', { cx, cy, r: 4.5, fill, ...outlined });
const MARKS = {
  long: { label: 'Long entry', symbol: triangle(1), offset: 11 },
  short: { label: 'Short entry', symbol: triangle(-1), offset: -11 },
  win: { label: 'Winning exit', symbol: dot(COLORS.up), offset: 0 },
  loss: { label: 'Losing exit', symbol: dot(COLORS.down), offset: 0 },
};

const isWin = ({ pnl }: TradeMark) => (pnl ?? 0) > 0;

function markTrades(chart: EquityChart, trades: readonly TradeMark[], x: Scale, y: Scale) {
  const marks = trades.flatMap((trade) => [
    { kind: MARKS[trade.side], time: trade.entryTime },
    ...(typeof trade.exitTime === 'number'
      ? [{ kind: isWin(trade) ? MARKS.win : MARKS.loss, time: trade.exitTime }]
      : []),
  ]);
  const drawing = marks.map(({ kind, time }) => {
    const value = equityAt(chart, time);
    return Number.isFinite(value) ? kind.symbol(x(time), y(value) + kind.offset) : '';
  });
  const entries: LegendEntry[] = Object.values(MARKS).filter((kind) => marks.some((mark) => mark.kind === kind));
  return { drawing: drawing.join(''), entries };
}

/** A tick for each column of pixels in which a trade closed: winners above, losers below. */
function tradeStrip(trades: readonly TradeMark[], x: Scale) {
  const rows = [true, false].map((won) => {
    const closed = trades.filter((trade) => typeof trade.exitTime === 'number' && isWin(trade) === won);
    const columns = new Set(closed.map(({ exitTime }) => Math.floor(x(exitTime ?? 0)) + 0.5));
    const stroke = won ? COLORS.up : COLORS.down;
    const d = [...columns].map((column) => `M${column} ${EQUITY_BOTTOM + (won ? 4 : 13)}v8`).join('');
    const entry: LegendEntry = {
      label: `${won ? 'Winning' : 'Losing'} exits (${closed.length.toLocaleString('en-US')})`,
      symbol: (left, y) =>
        element('path', { d: `M${round(left - 4)} ${y - 5}v10m4 0v-10m4 0v10`, stroke, 'stroke-width': 1.5 }),
    };
    return { path: element('path', { d, stroke }), entry };
  });
  return { drawing: rows.map(({ path }) => path).join(''), entries: rows.map(({ entry }) => entry) };
}

function withReturn(name: string, values: ArrayLike<number | null>, start: number): string {
  const change = 100 * ((values[values.length - 1] ?? Number.NaN) / start - 1);
  return Number.isFinite(change) ? `${name} ${formatChange(change)}` : name;
}

/** Equity against buy-and-hold with the trades marked and the drawdown beneath, as SVG. */
export function equityChart(chart: EquityChart): string {
  const { time, equity, benchmark, benchmarkName = 'Buy and hold', zoneMs = 0 } = chart;
  const span = extentOf(time);
  const start = chart.startingBalance ?? equity[0] ?? 0;
  const extent = extentOf(equity, benchmark ?? [], [start]);
  if (!span || !extent) return emptyPage(chart);
  const drawdown = drawdowns(chart, start);
  const [deepest = 0] = extentOf(drawdown) ?? [];
  const money = valueAxis(extent, PLOT_TOP, EQUITY_BOTTOM, { mayBeLog: true });
  const depth = valueAxis([deepest < 0 ? deepest : -1, 0], DRAWDOWN_TOP, DRAWDOWN_BOTTOM, { unit: '%' });
  const upper: Box = { left: plotLeft(money, depth), right: WIDTH - MARGIN, top: PLOT_TOP, bottom: EQUITY_BOTTOM };
  const lower: Box = { ...upper, top: DRAWDOWN_TOP, bottom: DRAWDOWN_BOTTOM };
  const x = timeScale(span, upper);
  const inSpan = (moment: number) => moment >= span[0] && moment <= span[1];
  const trades = (chart.trades ?? []).filter(
    ({ entryTime, exitTime }) => inSpan(entryTime) && inSpan(exitTime ?? entryTime),
  );
  const marks = trades.length > MAX_MARKED_TRADES ? tradeStrip(trades, x) : markTrades(chart, trades, x, money.y);
  const underwater = trace({ time, values: drawdown }, x, depth.y);
  return page(chart, HEIGHT, [
    legend([
      lineEntry(withReturn('Strategy', equity, start), COLORS.main),
      ...(benchmark ? [lineEntry(withReturn(benchmarkName, benchmark, start), COLORS.reference)] : []),
      ...marks.entries,
    ]),
    drawValueAxis(money, upper),
    drawValueAxis(depth, lower),
    drawTimeAxis(
      roundTimes([span[0] + zoneMs, span[1] + zoneMs]).map((local) => ({ time: local, x: x(local - zoneMs) })),
      [upper, lower],
      zoneMs,
    ),
    benchmark ? drawLine(trace({ time, values: benchmark }, x, money.y), COLORS.reference, 1.2) : '',
    drawLine(trace({ time, values: equity }, x, money.y), COLORS.main, 1.8),
    marks.drawing,
    money.isLog ? text(upper.left + 8, PLOT_TOP + 10, 'Log scale', { size: 12 }) : '',
    text(lower.left, DRAWDOWN_TOP - 13, `Drawdown, deepest ${formatNumber(deepest, '%')}`, { color: COLORS.ink }),
    drawArea(underwater, depth.y(0), COLORS.down),
    drawLine(underwater, COLORS.down, 1),
  ]);
}
