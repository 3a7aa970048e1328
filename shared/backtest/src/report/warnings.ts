import { counted } from '@marketglass/core/warnings';
import type { Metrics } from '../metrics.ts';
import type { Settings } from '../rules/rules.ts';

/** The usual rule of thumb for a sample that says anything. */
const FEW_TRADES = 30;

export function fewTradesWarnings(closedTrades: number, subject: string): string[] {
  if (closedTrades >= FEW_TRADES) return [];
  const count = closedTrades === 0 ? 'no closed trade' : `only ${counted(closedTrades, 'closed trade')}`;
  return [`${subject} has ${count}. So few trades (under ${FEW_TRADES}) cannot tell an edge from luck.`];
}

/** Numbers that are valid but look like a mix-up of fractions and percents. */
export function unitWarnings(settings: Settings): string[] {
  const small = (name: Exclude<keyof Settings, 'fees'>, limit: number) =>
    settings[name] > 0 && settings[name] <= limit
      ? [`${name} is a percent, so ${settings[name]} was taken literally as ${settings[name]}%.`]
      : [];
  const large = (name: 'fees' | 'slippage') => {
    const value = settings[name] ?? 0;
    return value >= 0.01
      ? [`${name} is a fraction, so ${value} costs ${Number((100 * value).toPrecision(12))}% a side.`]
      : [];
  };
  return [
    ...small('trade_size_pct', 1).map((warning) => `${warning} 100 trades all the cash.`),
    ...(['stop_loss_pct', 'trailing_stop_pct', 'take_profit_pct'] as const).flatMap((name) => small(name, 0.2)),
    ...large('fees'),
    ...large('slippage'),
  ];
}

/** Why each null figure is null. */
export function nullWarnings(metrics: Partial<Metrics> & Record<string, unknown>): string[] {
  const reasons: [string[], string | false][] = [
    [['annualized_return_pct', 'calmar_ratio'], metrics.annualized_return_pct === null && 'the window is too short'],
    [['sharpe_ratio'], 'returns do not vary'],
    [['benchmark_sharpe_ratio'], "holding's returns do not vary"],
    [['sortino_ratio'], 'no bar lost'],
    [['calmar_ratio'], metrics.annualized_return_pct !== null && 'there was no drawdown'],
    [['win_rate_pct', 'profit_factor', 'expectancy'], metrics.closed_trades === 0 && 'no trade closed'],
    [
      ['profit_factor', 'avg_loss', 'payoff_ratio'],
      metrics.closed_trades !== 0 && metrics.profit_factor === null && 'no closed trade lost',
    ],
    [['avg_win', 'payoff_ratio'], metrics.avg_win === null && 'no closed trade won'],
  ];
  return reasons.flatMap(([keys, reason]) => {
    const nulls = keys.filter((key) => metrics[key] === null);
    return reason && nulls.length > 0 ? `${nulls.join(', ')} ${nulls.length > 1 ? 'are' : 'is'} null: ${reason}.` : [];
  });
}
