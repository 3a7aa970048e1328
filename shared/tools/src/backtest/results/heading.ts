import { basename } from 'node:path';
import type { Figure } from '@marketglass/charts/figure';
import { isoTime } from '@marketglass/core/time';
import { UNNAMED } from '../data/symbols.ts';
import type { BacktestResult } from './backtest-result.ts';

type Setting = Pick<
  BacktestResult,
  'strategy_name' | 'symbol' | 'timeframe' | 'period_start' | 'period_end' | 'as_of' | 'assumptions' | 'currency'
>;

const join = (parts: unknown[]) => parts.filter(Boolean).join(' · ');

/** Candles that name no symbol go by their file's name. */
export function nameOf(symbol: string | undefined, { assumptions }: Setting): string | undefined {
  if (symbol !== UNNAMED) return symbol;
  const [, path] = /^the file (.+)/.exec(String(assumptions?.data_source)) ?? [];
  return path ? basename(path) : 'Your candles';
}

/** What a backtest's or a sweep's figure is of. `details` open the subtitle. */
export function headingOf(setting: Setting, demo: boolean, zoneMs: number, details: string[]): Figure {
  const { strategy_name: name, period_start: start, period_end: end } = setting;
  const dateOf = (time: string) => isoTime(Date.parse(time) + zoneMs).slice(0, 10);
  return {
    title: join([name !== 'unnamed' && name, nameOf(setting.symbol, setting), setting.timeframe]) || 'Backtest',
    subtitle: join([...details, start && end && `${dateOf(start)} to ${dateOf(end)}`]),
    currency: setting.currency,
    zoneMs,
    // Supplied candles have no as_of, and are the caller's own even under --demo.
    isSimulated: demo && setting.as_of !== undefined,
  };
}
