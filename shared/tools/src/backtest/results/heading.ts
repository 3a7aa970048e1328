import type { Figure } from '@marketglass/charts/figure';
import type { BacktestResult } from './backtest-result.ts';

type Setting = Pick<BacktestResult, 'strategy_name' | 'symbol' | 'timeframe' | 'period_start' | 'period_end' | 'as_of'>;

const join = (parts: unknown[]) => parts.filter(Boolean).join(' · ');

/** What a backtest's or a sweep's figure is of. `details` open the subtitle. */
export function headingOf(setting: Setting, demo: boolean, details: string[]): Figure {
  const { strategy_name: name, period_start: start, period_end: end } = setting;
  return {
    title: join([name !== 'unnamed' && name, setting.symbol, setting.timeframe]) || 'Backtest',
    subtitle: join([...details, start && end && `${start.slice(0, 10)} to ${end.slice(0, 10)}`]),
    // Supplied candles have no as_of, and are the caller's own even under --demo.
    isSimulated: demo && setting.as_of !== undefined,
  };
}
