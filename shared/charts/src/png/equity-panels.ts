import type { Figure } from '../figure.ts';
import { equityTitle, startOf, underwater, withReturn } from '../model/run.ts';
import { interpolate } from '../model/timeline.ts';
import { extentOf, formatNumber } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import { lineEntry } from './layout.ts';
import type { Panel } from './panel.ts';
import { drawArea, drawLine, trace } from './trace.ts';
import { tradeMarks } from './trade-marks.ts';

const MAX_MARKED_TRADES = 60;

/** Equity against its benchmark, with the drawdown beneath. Trades are marked here only if there are no prices. */
export function equityPanels(figure: Figure): Panel[] {
  const { equity, prices = [], trades = [] } = figure;
  if (!equity || equity.time.length === 0) return [];
  const { name = 'Strategy', time, values, benchmark } = equity;
  const start = startOf(equity);
  const [first = 0, last = 0] = extentOf(time) ?? [];
  const marks = tradeMarks(prices.length > 0 ? [] : trades, MAX_MARKED_TRADES, (moment) =>
    moment >= first && moment <= last ? [moment, interpolate(time, values, moment)] : undefined,
  );
  const drawdown = underwater(equity);
  const [deepest = 0] = extentOf(drawdown) ?? [];
  return [
    {
      title: equityTitle(figure),
      legend: [
        lineEntry(withReturn(name, values, start), COLORS.main),
        ...(benchmark ? [lineEntry(withReturn(benchmark.name, benchmark.values, start), COLORS.reference)] : []),
        ...marks.legend,
      ],
      height: prices.length > 0 ? 200 : 340,
      extent: extentOf(values, benchmark?.values ?? [], [start]),
      mayBeLog: true,
      draw: (frame) => [
        benchmark ? drawLine(trace(benchmark, frame.x, frame.y), COLORS.reference, 1.2) : '',
        drawLine(trace(equity, frame.x, frame.y), COLORS.main, 1.8),
        ...marks.draw(frame),
      ],
    },
    {
      title: `Drawdown, deepest ${formatNumber(deepest, '%')}`,
      height: 90,
      extent: [deepest < 0 ? deepest : -1, 0],
      unit: '%',
      draw({ x, y }) {
        const runs = trace({ time, values: drawdown }, x, y);
        return [drawArea(runs, y(0), COLORS.down), drawLine(runs, COLORS.down, 1)];
      },
    },
  ];
}
