import type { Bars } from '@marketglass/core/bars';
import { extentOf, formatNumber } from './numbers.ts';
import { type Box, emptyPage, type Heading, MARGIN, PLOT_TOP, page, WIDTH } from './page.ts';
import { COLORS, element, text } from './svg.ts';
import { barTicks, drawTimeAxis } from './time-axis.ts';
import { drawValueAxis, plotLeft, valueAxis } from './value-axis.ts';

export interface CandleChart extends Heading {
  bars: Bars;
  /** How far the market's clock is ahead of UTC. */
  zoneMs?: number;
}

const HEIGHT = 720;
const BOTTOM = HEIGHT - 60;
const VOLUME_TOP = 560;
const PRICE_BOTTOM = VOLUME_TOP - 36;
/** Fewer than three pixels cannot show a body and a wick. */
const MAX_CANDLES = 340;
const MAX_BODY_WIDTH = 25;

/** Each run of `size` bars as one, with its true high and low. */
function merged(bars: Bars, size: number) {
  return Array.from({ length: Math.ceil(bars.time.length / size) }, (_, group) => {
    const part = (column: Float64Array) => column.subarray(group * size, (group + 1) * size);
    return {
      time: part(bars.time)[0] ?? 0,
      open: part(bars.open)[0] ?? 0,
      high: part(bars.high).reduce((a, b) => Math.max(a, b)),
      low: part(bars.low).reduce((a, b) => Math.min(a, b)),
      close: part(bars.close).at(-1) ?? 0,
      volume: part(bars.volume).reduce((sum, volume) => sum + (volume || 0), 0),
    };
  });
}

function summary(bars: Bars, low: number, high: number, size: number): string {
  const figures = { Open: bars.open[0] ?? 0, High: high, Low: low, Last: bars.close.at(-1) ?? 0 };
  const parts = Object.entries(figures).map(([name, price]) => `${name} ${formatNumber(price, '', 8)}`);
  return [...parts, ...(size > 1 ? [`each candle joins ${size.toLocaleString('en-US')} bars`] : [])].join(' · ');
}

/** Candlesticks side by side, with no room for closed hours, and volume beneath where there is any, as SVG. */
export function candleChart(chart: CandleChart): string {
  const { bars, zoneMs = 0 } = chart;
  const extent = extentOf(bars.low, bars.high);
  if (!extent) return emptyPage(chart);
  const size = Math.ceil(bars.time.length / MAX_CANDLES);
  const candles = merged(bars, size);
  const maxVolume = Math.max(...candles.map(({ volume }) => volume));
  const priceBottom = maxVolume > 0 ? PRICE_BOTTOM : BOTTOM;
  const price = valueAxis(extent, PLOT_TOP, priceBottom, { mayBeLog: true });
  const volume = maxVolume > 0 ? valueAxis([0, maxVolume], VOLUME_TOP, BOTTOM) : undefined;
  const upper: Box = {
    left: plotLeft(price, volume ?? price),
    right: WIDTH - MARGIN,
    top: PLOT_TOP,
    bottom: priceBottom,
  };
  const lower: Box = { ...upper, top: VOLUME_TOP, bottom: BOTTOM };
  const slot = (upper.right - upper.left) / candles.length;
  // Whole pixels and an odd width keep each wick sharp and in the middle of its body.
  const middle = (at: number) => Math.floor(upper.left + (at + 0.5) * slot) + 0.5;
  const body = Math.min(MAX_BODY_WIDTH, Math.max(3, 2 * Math.round((slot * 0.7 - 1) / 2) + 1));

  const shapes = candles.flatMap((candle, at) => {
    if (![candle.open, candle.high, candle.low, candle.close].every(Number.isFinite)) return [];
    const fill = candle.close >= candle.open ? COLORS.up : COLORS.down;
    const block = (width: number, from: number, to: number, opacity?: string) => {
      const y = Math.round(Math.min(from, to));
      const height = Math.max(1, Math.round(Math.abs(to - from)));
      return element('rect', { x: middle(at) - width / 2, y, width, height, fill, 'fill-opacity': opacity });
    };
    return [
      block(1, price.y(candle.high), price.y(candle.low)),
      block(body, price.y(candle.open), price.y(candle.close)),
      volume && candle.volume > 0 ? block(body, volume.y(candle.volume), BOTTOM, '0.5') : '',
    ];
  });
  const ticks = barTicks(bars.time.map((time) => time + zoneMs)).map(({ time, bar }) => ({
    time,
    x: middle(Math.floor(bar / size)),
  }));
  return page(chart, HEIGHT, [
    text(MARGIN, 94, summary(bars, ...extent, size) + (price.isLog ? ' · log scale' : ''), { color: COLORS.ink }),
    drawValueAxis(price, upper),
    volume ? drawValueAxis(volume, lower) + text(lower.left, VOLUME_TOP - 13, 'Volume', { color: COLORS.ink }) : '',
    drawTimeAxis(ticks, volume ? [upper, lower] : [upper], zoneMs),
    ...shapes,
  ]);
}
