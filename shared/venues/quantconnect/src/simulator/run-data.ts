// What backtests and live deployments both serve.
import { type Body, Refusal } from './protocol.ts';
import { apiDate, chartsOf } from './results.ts';
import type { Run } from './run.ts';

export const chartNames = (run: Run) => Object.fromEntries(Object.keys(chartsOf(run)).map((name) => [name, { name }]));

export function chartOf(run: Run, { name, start, end, count }: Body) {
  const chart = Object.values(chartsOf(run)).find((candidate) => candidate.name === name);
  if (!chart) throw new Refusal('Chart not found.');
  const series = Object.entries(chart.series).map(([key, one]) => {
    const inRange = one.values.filter(([time = 0]) => time >= Number(start) && time <= Number(end));
    const step = Math.ceil(inRange.length / Number(count));
    return [key, { ...one, values: inRange.filter((_, index) => index % step === 0) }];
  });
  return { chart: { ...chart, series: Object.fromEntries(series) } };
}

export function logsOf({ orders }: Run, query: unknown): string[] {
  const lines = orders.map(({ time, symbol, quantity, price, events }) => {
    const outcome = events[1]?.message ?? (price ? `filled ${quantity} at ${price}` : 'canceled');
    return `${apiDate(Date.parse(time))} ${symbol.value} ${outcome}`;
  });
  return lines.filter((line) => line.toLowerCase().includes(String(query ?? '').toLowerCase()));
}

export function insightsOf({ closedTrades }: Run) {
  return closedTrades.map(({ symbols: [symbol], entryTime, exitTime }, index) => ({
    id: (index + 1).toString(16).padStart(32, '0'),
    symbol: symbol?.id,
    ticker: symbol?.value,
    type: 'price',
    direction: 'up',
    generatedTime: Date.parse(entryTime) / 1000,
    closeTime: Date.parse(exitTime) / 1000,
    magnitude: null,
    weight: 0.15,
    sourceModel: 'SwingAlpha',
  }));
}
