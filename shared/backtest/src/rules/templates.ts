import type { ConditionConfig, StrategyConfig } from './config.ts';

const when = (indicator: string, operator: string, value: number | string, direction?: 'long' | 'short') =>
  ({ indicator, operator, value, ...(direction && { direction }) }) satisfies ConditionConfig;

/** Starting points that need only symbols and a timeframe. None is advice. */
export const TEMPLATES: { summary: string; config: StrategyConfig & { name: string } }[] = [
  {
    summary: 'Holds while the fast average is above the slow one',
    config: {
      name: 'ema_cross',
      indicators: [
        { name: 'ema', key: 'fast', params: { period: 20 } },
        { name: 'ema', key: 'slow', params: { period: 50 } },
      ],
      entry_conditions: [when('fast', 'cross_above', 'slow')],
      exit_conditions: [when('fast', 'cross_below', 'slow')],
    },
  },
  {
    summary: 'Buys when oversold and sells when overbought, with a stop and a target',
    config: {
      name: 'rsi_reversion',
      indicators: [{ name: 'rsi', params: { period: 14 } }],
      entry_conditions: [when('rsi', 'lt', 30)],
      exit_conditions: [when('rsi', 'gt', 70)],
      stop_loss_pct: 5,
      take_profit_pct: 15,
    },
  },
  {
    summary: 'Takes MACD crosses only above a long average',
    config: {
      name: 'macd_trend',
      indicators: [{ name: 'macd' }, { name: 'sma', key: 'trend', params: { period: 200 } }],
      entry_conditions: [when('macd', 'cross_above', 'macd.signal'), when('close', 'gt', 'trend')],
      exit_conditions: [when('macd', 'cross_below', 'macd.signal')],
    },
  },
  {
    summary: 'Fades a close outside either band until it is back at the middle',
    config: {
      name: 'bollinger_fade',
      direction: 'both',
      indicators: [{ name: 'bollinger', key: 'bb' }],
      entry_conditions: [when('close', 'lt', 'bb.lower', 'long'), when('close', 'gt', 'bb.upper', 'short')],
      exit_conditions: [when('close', 'gt', 'bb.mid', 'long'), when('close', 'lt', 'bb.mid', 'short')],
      stop_loss_pct: 4,
    },
  },
  {
    summary: 'Buys a new 20-bar high and follows it with a trailing stop',
    config: {
      name: 'donchian_breakout',
      indicators: [{ name: 'donchian', key: 'channel' }],
      entry_conditions: [when('close', 'gt', 'channel.upper')],
      exit_conditions: [when('close', 'lt', 'channel.lower')],
      trailing_stop_pct: 8,
    },
  },
];
