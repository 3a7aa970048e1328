import type { Bars } from '@marketglass/core/bars';
import type { IndicatorName } from '../indicators/catalogue.ts';
import { computeIndicator, fieldsOf } from '../indicators/indicator.ts';
import type { PlotLine } from '../strategy/strategy.ts';
import type { Rules } from './rules.ts';

/** These are in the units of what they read. */
const LEVELS: IndicatorName[] = ['sma', 'ema', 'wma', 'dema', 'hma', 'bollinger', 'donchian'];
/** Bollinger's other fields, which are each on a scale of their own. */
const RATIO_FIELDS = ['bandwidth', 'percent'];

/** Each indicator's lines. Those in units of price lie over the candles, and any other indicator has a pane. */
export function plotLines({ indicators, entry_conditions, exit_conditions }: Rules, bars: Bars): PlotLine[] {
  const operands = [...entry_conditions, ...exit_conditions].flatMap(({ left, right }) => [left, right]);
  return indicators.flatMap((indicator, index) => {
    const { key, name, source } = indicator;
    const fields = fieldsOf(indicator);
    const isPrice = LEVELS.includes(name) && !source.includes('volume');
    return computeIndicator(indicator, bars).flatMap((values, field) => {
      const label = fields[field] === 'value' ? key : `${key}.${fields[field]}`;
      if (!RATIO_FIELDS.includes(fields[field]!)) return { name: label, values, pane: isPrice ? undefined : key };
      const isRead = operands.some((one) => typeof one === 'object' && one.indicator === index && one.field === field);
      return isRead ? { name: label, values, pane: label } : [];
    });
  });
}
