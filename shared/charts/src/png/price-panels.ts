import type { Figure, Prices } from '../figure.ts';
import { hasCandles, isWhole, joinBars, joinedCandle } from '../model/candles.ts';
import { isTradeOf, panesOf, withUnit } from '../model/run.ts';
import { fillPlace } from '../model/trades.ts';
import { extentOf, formatCount, formatNumber } from '../numbers.ts';
import { COLORS, seriesColor } from '../palette.ts';
import { lineEntry } from './layout.ts';
import { type Frame, linePanel, type Panel } from './panel.ts';
import { element } from './svg.ts';
import { drawLine, trace } from './trace.ts';
import { tradeMarks } from './trade-marks.ts';

/** Fewer than three pixels cannot show a body and a wick. */
const MAX_CANDLES = 340;
const MAX_BODY_WIDTH = 25;
const MAX_MARKED_TRADES = 100;
const MAX_OVERLAYS = 6;
const MAX_PANES = 2;
const PANE_HEIGHT = 84;

/** Each run of `size` bars as one candle, with a function that draws a block in its column. */
function columnsOf(prices: Prices, size: number, { x, y, slot }: Frame) {
  const bars = prices.time.length;
  // Whole pixels and an odd width keep each wick sharp and in the middle of its body.
  const body = Math.min(MAX_BODY_WIDTH, Math.max(1, 2 * Math.round((slot * size * 0.7 - 1) / 2) + 1));
  return Array.from({ length: Math.ceil(bars / size) }, (_, group) => {
    const first = group * size;
    const end = Math.min(bars, first + size);
    const candle = joinedCandle(prices, first, end);
    const middle = Math.floor(x(prices.time[(first + end - 1) >> 1] ?? 0)) + 0.5;
    const fill = candle.close >= candle.open ? COLORS.up : COLORS.down;
    const block = (from: number, to: number, opacity: string, width = body) => {
      const top = Math.round(Math.min(y(from), y(to)));
      const height = Math.max(1, Math.round(Math.abs(y(to) - y(from))));
      return element('rect', { x: middle - width / 2, y: top, width, height, fill, 'fill-opacity': opacity });
    };
    return { ...candle, block };
  }).filter(isWhole);
}

function summaryOf(prices: Prices): string {
  const { open, high, low, close } = joinedCandle(prices, 0, prices.time.length);
  return Object.entries({ Open: open, High: high, Low: low, Last: close })
    .map(([name, price]) => `${name} ${formatNumber(price, '', 8)}`)
    .join(' · ');
}

function volumePanel(prices: Prices, size: number): Panel {
  const [, largest = 0] = extentOf(joinBars(prices, size).volume ?? []) ?? [];
  return {
    title: 'Volume',
    height: 100,
    extent: largest > 0 ? [0, largest] : undefined,
    draw: (frame) =>
      columnsOf(prices, size, frame).map(({ volume, block }) => (volume > 0 ? block(0, volume, '0.5') : '')),
  };
}

/** The first symbol's prices with its plots and trades. A figure of prices alone also has their range and volume. */
export function pricePanels(figure: Figure): Panel[] {
  const [prices, ...others] = figure.prices ?? [];
  if (!prices) return [];
  const { time, close, low = close, high = close } = prices;
  const isAlone = !figure.equity && !figure.trades;
  const size = Math.ceil(time.length / MAX_CANDLES);
  const { overlays, panes } = panesOf(prices);
  const shown = overlays.slice(0, MAX_OVERLAYS);
  const shownPanes = panes.slice(0, MAX_PANES);
  const plotCount = shown.length + shownPanes.flatMap(([, plots]) => plots).length;
  const trades = (figure.trades ?? []).filter((trade) => isTradeOf(prices, trade));
  const marks = tradeMarks(trades, MAX_MARKED_TRADES, (moment, price) => fillPlace(prices, moment, price));
  const remarks = [
    isAlone && summaryOf(prices),
    hasCandles(prices) && size > 1 && `each candle joins ${formatCount(size)} bars`,
    others.length > 0 && `1 of ${others.length + 1} symbols`,
    plotCount < (prices.plots?.length ?? 0) && `${plotCount} of ${prices.plots?.length} plots`,
  ].filter(Boolean);
  // Paler candles let the marks stand out.
  const opacity = trades.length > 0 ? '0.7' : '1';
  const drawPrices = (frame: Frame) =>
    hasCandles(prices)
      ? columnsOf(prices, size, frame).map(
          ({ block, ...candle }) =>
            block(candle.high, candle.low, opacity, 1) + block(candle.open, candle.close, opacity),
        )
      : [drawLine(trace({ time, values: close }, frame.x, frame.y), COLORS.muted, 1.2)];
  const main: Panel = {
    title: withUnit(prices.symbol, prices.currency),
    legend: [
      ...shown.map(({ name, place }) => lineEntry(name, seriesColor(place))),
      ...marks.legend,
      ...(remarks.length > 0 ? [{ label: remarks.join(' · ') }] : []),
    ],
    height: isAlone ? 420 : 320,
    extent: extentOf(low, high),
    mayBeLog: true,
    draw: (frame) => [
      ...drawPrices(frame),
      ...shown.map(({ values, place }) => drawLine(trace({ time, values }, frame.x, frame.y), seriesColor(place), 1.2)),
      ...marks.draw(frame),
    ],
  };
  const beneath = shownPanes.map(([title, plots]) =>
    linePanel({ title, series: plots.map((plot) => ({ ...plot, time })) }, PANE_HEIGHT, (at) =>
      seriesColor(plots[at]?.place ?? 0),
    ),
  );
  return [main, ...(isAlone ? [volumePanel(prices, size)] : []), ...beneath];
}
