import { combinationsDone, newBoard } from '@marketglass/backtest/sweep/search';
import type { Sweep } from '@marketglass/backtest/sweep/sweep';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { poolOf, THREADS } from './pool.ts';

const PROGRESS_MS = 200;
/** Less work than this is done before another thread could start. */
const BARS_A_THREAD = 2_000_000;

/** Spreads a sweep over the pool's threads, which take combinations from one shared counter. */
export async function sweepInParallel(sweep: Sweep, top: number, context: ToolContext<unknown>) {
  const { signal } = context;
  const pool = poolOf(context.runtime);
  const total = sweep.grid.combinations;
  const bars = sweep.study.markets.reduce((sum, market) => sum + market.bars.time.length, 0);
  const threads = Math.min(THREADS, total, Math.ceil((total * bars) / BARS_A_THREAD));
  const board = newBoard(sweep, (bytes) => pool.borrowMemory(bytes));
  const report = () => {
    const progress = combinationsDone(board);
    context.reportProgress({ progress, total, message: `${progress} of ${total} combinations` });
  };
  report();
  const reporting = setInterval(report, PROGRESS_MS);
  const searches = Array.from({ length: threads }, () => pool.run('search', [sweep, board], signal));
  const found = await Promise.all(searches).finally(() => clearInterval(reporting));
  report();
  const conclusion = await pool.run('conclude', [sweep, board, found, top], signal);
  pool.returnMemory(board.indicators.memory);
  return { conclusion, scores: board.scores };
}
