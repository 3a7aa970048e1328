import type { Equity, Figure, LinePanel, Prices, Series, Trade } from '../src/figure.ts';
import { hasCandles } from '../src/model/candles.ts';
import { equityTitle, isTradeOf, panesOf, startOf, underwater, withUnit } from '../src/model/run.ts';
import { interpolate, lastAtOrBefore, type Timeline } from '../src/model/timeline.ts';
import { fillPlace } from '../src/model/trades.ts';
import { columnFormat, extentOf, formatAmount, formatNumber, formatStat, tickUnit, toneOf } from '../src/numbers.ts';
import { seriesColor } from '../src/palette.ts';
import { drawCandles } from './candles.ts';
import type { Line, Pane, Reading } from './pane.ts';
import { colors } from './theme.ts';
import { drawTrades, type MarkedTrade, type Place } from './trade-marks.ts';

/** What a figure's panes are drawn from, once a symbol is chosen. */
export interface Scene {
  figure: Figure;
  prices: Prices | undefined;
  timeline: Timeline;
  positionsOf(time: ArrayLike<number>): Float64Array;
  selected(): Trade | undefined;
  /** Hears how many bars each drawn candle joins. */
  onJoined(bars: number): void;
}

/** Series mostly share their times, which are then placed once. */
export function placer(timeline: Timeline): Scene['positionsOf'] {
  const placed = new Map<ArrayLike<number>, Float64Array>();
  return (time) => {
    const positions = placed.get(time) ?? timeline.positionsOf(time);
    placed.set(time, positions);
    return positions;
  };
}

/** The latest value at a position, so that a reading never shows the future. */
const valueAt = ({ positions, values }: Line, position: number) =>
  values[lastAtOrBefore(positions, position)] ?? Number.NaN;

const written = (value: number, write: (value: number) => string) => (Number.isFinite(value) ? write(value) : '–');
const percent = (value: number, isChange = false) => formatStat({ label: '', value, unit: '%', isChange });

function change(value: number, start: number): Reading {
  const figure = percent(100 * (value / start - 1), true);
  return { label: '', value: figure, tone: toneOf(figure) };
}

function marksOf(trades: readonly Trade[], locate: (time: number, price?: number | null) => Place | undefined) {
  return trades.map(
    (trade): MarkedTrade => ({
      trade,
      entry: locate(trade.entryTime, trade.entryPrice),
      exit: trade.exitTime === null ? undefined : locate(trade.exitTime, trade.exitPrice),
    }),
  );
}

function linePane(scene: Scene, { title, unit, series }: LinePanel, height: number, colorOf = seriesColor): Pane {
  const lines = series.map(({ name, time, values }, at) => ({
    name,
    positions: scene.positionsOf(time),
    values,
    color: colorOf(at),
    write: unit === '%' ? percent : unit ? formatAmount : (value: number) => formatNumber(value, '', 6),
  }));
  return {
    title: withUnit(title, unit),
    height,
    lines,
    unit: tickUnit(unit),
    read: (position) =>
      lines.map((line) => ({
        label: line.name === title ? '' : line.name,
        color: line.color,
        value: written(valueAt(line, position), line.write),
      })),
  };
}

function pricePanes(scene: Scene, prices: Prices): Pane[] {
  const { figure, timeline } = scene;
  const { time, close, open = close, high = close, low = close, volume = [] } = prices;
  const positions = scene.positionsOf(time);
  const { overlays, panes } = panesOf(prices);
  const plots = overlays.map(({ name, values, place }) => ({ name, positions, values, color: seriesColor(place) }));
  const trades = (figure.trades ?? []).filter((trade) => isTradeOf(prices, trade));
  const marks = marksOf(trades, (moment, price) => {
    const place = fillPlace(prices, moment, price);
    return place && [timeline.positionOf(place[0]), place[1]];
  });
  const write = columnFormat(close);
  const isCandles = hasCandles(prices);
  const columns = isCandles ? { O: open, H: high, L: low, C: close } : { Price: close };
  const main: Pane = {
    title: withUnit(prices.symbol, prices.currency),
    height: figure.equity ? 340 : 440,
    lines: [
      ...(isCandles
        ? [low, high].map((values) => ({ positions, values }))
        : [{ positions, values: close, color: colors.muted }]),
      ...plots.map((plot) => ({ ...plot, width: 1.25, isOverlay: true })),
    ],
    logExtent: extentOf(low, high),
    read(position) {
      const bar = lastAtOrBefore(positions, position);
      const traded = volume[bar] ?? null;
      return [
        ...Object.entries(columns).map(([label, values]) => ({
          label,
          value: written(values[bar] ?? Number.NaN, write),
        })),
        ...(traded === null ? [] : [{ label: 'Volume', value: formatNumber(traded, '', 4) }]),
        ...plots.map((plot) => ({
          label: plot.name,
          color: plot.color,
          value: written(valueAt(plot, position), write),
        })),
      ];
    },
    drawUnder(plot) {
      // Paler candles let the marks stand out.
      if (isCandles) scene.onJoined(drawCandles(plot, prices, positions, trades.length > 0 ? 0.75 : 1));
    },
    drawOver: (plot) => drawTrades(plot, marks, scene.selected(), true),
  };
  const beneath = panes.map(([title, own]) =>
    linePane(scene, { title, series: own.map((plot) => ({ ...plot, time })) }, 96, (at) =>
      seriesColor(own[at]?.place ?? 0),
    ),
  );
  return [main, ...beneath];
}

function equityPanes(scene: Scene, equity: Equity): Pane[] {
  const { figure, timeline, prices } = scene;
  const { name = 'Strategy', time, values, benchmark } = equity;
  const start = startOf(equity);
  const lineOf = (series: Series, color: string, width: number) => ({
    ...series,
    positions: scene.positionsOf(series.time),
    color,
    width,
  });
  const own = lineOf({ name, time, values }, colors.main, 1.75);
  const curves = benchmark ? [own, lineOf(benchmark, colors.reference, 1.1)] : [own];
  const marks = marksOf(prices ? [] : (figure.trades ?? []), (moment) =>
    moment >= (time[0] ?? 0) && moment <= (time[time.length - 1] ?? 0)
      ? [timeline.positionOf(moment), interpolate(time, values, moment)]
      : undefined,
  );
  const below = underwater(equity);
  // uPlot knows only null as a gap.
  const depths = below.includes(Number.NaN)
    ? Array.from(below, (depth) => (Number.isNaN(depth) ? null : depth))
    : below;
  const drawdown = { positions: own.positions, values: depths, color: colors.down, width: 1, fill: `${colors.down}26` };
  return [
    {
      title: equityTitle(figure),
      height: prices ? 180 : 340,
      lines: curves.toReversed(),
      logExtent: extentOf(values, benchmark?.values ?? []),
      read: (position) =>
        curves.flatMap((curve) => {
          const value = valueAt(curve, position);
          return [{ label: curve.name, color: curve.color, value: written(value, formatAmount) }, change(value, start)];
        }),
      drawOver: (plot) => drawTrades(plot, marks, scene.selected(), false),
    },
    {
      title: 'Drawdown',
      height: 90,
      lines: [drawdown],
      unit: '%',
      read: (position) => [{ label: '', value: percent(valueAt(drawdown, position)) }],
    },
  ];
}

/** Prices, plots, equity, drawdown and other lines, from top to bottom. */
export function panesOfScene(scene: Scene): Pane[] {
  const { figure, prices } = scene;
  const { equity } = figure;
  const run = [
    ...(prices ? pricePanes(scene, prices) : []),
    ...(equity?.time.length ? equityPanes(scene, equity) : []),
  ];
  const lines = (figure.lines ?? [])
    .filter(({ series }) => series.some(({ time }) => time.length > 0))
    .map((panel, at) => ({
      ...linePane(scene, panel, run.length + at > 0 ? 150 : 360),
      logExtent: panel.unit === '%' ? undefined : extentOf(...panel.series.map(({ values }) => values)),
    }));
  return [...run, ...lines];
}
