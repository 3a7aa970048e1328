import type { Trade } from '../figure.ts';
import { isWin } from '../model/run.ts';
import { formatCount } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import type { LegendEntry } from './layout.ts';
import type { Frame } from './panel.ts';
import { element, round } from './svg.ts';

/** The time and the value at which to mark a fill. Undefined for one that the panel does not cover. */
type Locate = (time: number, price?: number | null) => [time: number, value: number] | undefined;

interface TradeMarks {
  legend: LegendEntry[];
  draw(frame: Frame): string[];
}

const outlined = { stroke: COLORS.paper, 'stroke-width': 1 };
const triangle = (direction: number) => (x: number, y: number) =>
  element('path', {
    d: `M${round(x)} ${round(y - 5 * direction)}l5.5 ${10 * direction}h-11z`,
    fill: COLORS.ink,
    ...outlined,
  });
const dot = (fill: string) => (cx: number, cy: number) =>
  element('circle', { cx, cy, r: 4.5, fill, stroke: COLORS.ink, 'stroke-width': 1.2 });
/** An entry's tip touches its price. */
const MARKS = {
  long: { label: 'Long entry', symbol: triangle(1), offset: 6 },
  short: { label: 'Short entry', symbol: triangle(-1), offset: -6 },
  win: { label: 'Winning exit', symbol: dot(COLORS.up), offset: 0 },
  loss: { label: 'Losing exit', symbol: dot(COLORS.down), offset: 0 },
};

function markEach(trades: readonly Trade[], locate: Locate): TradeMarks {
  const marks = trades
    .flatMap((trade) => [
      { kind: MARKS[trade.side], place: locate(trade.entryTime, trade.entryPrice) },
      {
        kind: isWin(trade) ? MARKS.win : MARKS.loss,
        place: trade.exitTime === null ? undefined : locate(trade.exitTime, trade.exitPrice),
      },
    ])
    .flatMap(({ kind, place }) => (place && Number.isFinite(place[1]) ? { kind, place } : []));
  return {
    legend: Object.values(MARKS).filter((kind) => marks.some((mark) => mark.kind === kind)),
    draw: ({ x, y }) => marks.map(({ kind, place: [time, value] }) => kind.symbol(x(time), y(value) + kind.offset)),
  };
}

/** A tick for each column of pixels in which a trade closed: winners above, losers below. */
function markStrip(trades: readonly Trade[], locate: Locate): TradeMarks {
  const rows = [true, false].map((won) => ({
    won,
    stroke: won ? COLORS.up : COLORS.down,
    exits: trades.flatMap((trade) =>
      trade.exitTime !== null && isWin(trade) === won ? (locate(trade.exitTime)?.[0] ?? []) : [],
    ),
  }));
  return {
    legend: rows.map(({ won, stroke, exits }) => ({
      label: `${won ? 'Winning' : 'Losing'} exits (${formatCount(exits.length)})`,
      symbol: (x, y) =>
        element('path', { d: `M${round(x - 4)} ${y - 5}v10m4 0v-10m4 0v10`, stroke, 'stroke-width': 1.5 }),
    })),
    draw: ({ x, box }) =>
      rows.map(({ won, stroke, exits }) => {
        const columns = [...new Set(exits.map((time) => Math.floor(x(time)) + 0.5))];
        return element('path', { d: columns.map((at) => `M${at} ${box.bottom - (won ? 14 : 7)}v6`).join(''), stroke });
      }),
  };
}

/** More than `maxMarked` trades would hide what they are marked on, so they move to a strip beneath it. */
export const tradeMarks = (trades: readonly Trade[], maxMarked: number, locate: Locate) =>
  trades.length > maxMarked ? markStrip(trades, locate) : markEach(trades, locate);
