import { DAY, HOUR, MINUTE, SECOND } from '@marketglass/core/time';
import { finiteOrNull } from '@marketglass/performance/figures';
import type { TradeTotals } from '../simulation/sink.ts';
import type { Trade } from '../simulation/trade.ts';

const EXTREME_TRADES = 3;
const UNITS = Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND });

/** Writes a duration in its two largest units, such as `2d 5h`. */
function describeDuration(ms: number): string {
  const parts = UNITS.map(([letter, size], at) => ({
    letter,
    count: Math.floor((ms % (UNITS[at - 1]?.[1] ?? Infinity)) / size),
  }));
  const largest = parts.findIndex(({ count }) => count > 0);
  if (largest < 0) return 'under one bar';
  const shown = parts.slice(largest, largest + 2).filter(({ count }) => count > 0);
  return shown.map(({ letter, count }) => `${count}${letter}`).join(' ');
}

function longestLosingRun(byExit: readonly Trade[]): number {
  let run = 0;
  let longest = 0;
  for (const { pnl } of byExit) {
    run = pnl < 0 ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

/** Figures about closed trades, and the best and the worst of them. Undefined if none closed. */
export function tradeFigures(trades: readonly Trade[], totals: TradeTotals) {
  const closed = trades.filter(({ reason }) => reason !== 'open').sort((a, b) => a.exitTime - b.exitTime);
  if (closed.length === 0) return undefined;
  const byPnl = closed.toSorted((a, b) => b.pnl - a.pnl);
  const averageWin = totals.grossProfit / totals.wins;
  const averageLoss = totals.grossLoss / totals.losses;
  const held = closed.reduce((total, trade) => total + trade.exitTime - trade.entryTime, 0);
  return {
    figures: {
      avg_win: finiteOrNull(averageWin),
      avg_loss: finiteOrNull(-averageLoss),
      payoff_ratio: finiteOrNull(averageWin / averageLoss),
      best_trade: byPnl[0]!.pnl,
      worst_trade: byPnl.at(-1)!.pnl,
      avg_hold_time: describeDuration(held / closed.length),
      max_consecutive_losses: longestLosingRun(closed),
    },
    top: byPnl.slice(0, EXTREME_TRADES),
    bottom: byPnl.slice(-EXTREME_TRADES).reverse(),
  };
}
