import { type Bars, quoteVolumesOf } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { type Aliases, asNumber, readName } from '../names.ts';
import { INDICATOR_NAMES, INDICATORS, type IndicatorName } from './catalogue.ts';
import type { Series } from './series.ts';

export const COLUMNS = ['open', 'high', 'low', 'close', 'volume', 'quote_volume'] as const;
export type Column = (typeof COLUMNS)[number];

/** An indicator with every parameter settled. */
export interface Indicator {
  name: IndicatorName;
  params: Record<string, number>;
  source: Column;
}

const MAX_PERIOD = 10_000;
const MAX_DEVIATIONS = 100;

export const COLUMN_ALIASES: Aliases = { close: ['price'] };

export const NAME_ALIASES: Aliases = {
  sma: ['ma', 'moving_average'],
  bollinger: ['bbands', 'bband', 'bollinger_bands', 'bb'],
  stoch: ['stochastic'],
};

const PARAM_ALIASES: Aliases = {
  period: ['length', 'window', 'timeperiod'],
  fast_period: ['fast'],
  slow_period: ['slow'],
  signal_period: ['signal'],
  std: ['stddev', 'deviation'],
  period_k: ['k', 'k_period', 'period', 'length', 'window'],
  period_d: ['d', 'd_period'],
};

export function readParamName(name: IndicatorName, given: string): string {
  const { defaults, takesSource } = INDICATORS[name];
  const valid = [...Object.keys(defaults), ...(takesSource ? ['source'] : [])];
  return readName(`${name} parameter`, given, valid, PARAM_ALIASES);
}

export function readParamValue(name: IndicatorName, param: string, given: unknown): number | Column {
  if (param === 'source') return readName('source', String(given), COLUMNS, COLUMN_ALIASES);
  const value = asNumber(given) ?? Number.NaN;
  const refuse = (rule: string) => invalidInput(`The ${param} of ${name} must be ${rule} (given ${quote(given, 40)}).`);
  if (param === 'std') {
    if (value > 0 && value <= MAX_DEVIATIONS) return value;
    throw refuse(`a number above 0 and at most ${MAX_DEVIATIONS}`);
  }
  const minPeriod = INDICATORS[name].minPeriod ?? 1;
  if (Number.isInteger(value) && value >= minPeriod && value <= MAX_PERIOD) return value;
  throw refuse(`a whole number from ${minPeriod} to ${MAX_PERIOD}`);
}

export function withParam({ name, params, source }: Indicator, param: string, value: number | Column): Indicator {
  if (typeof value === 'string') return { name, params, source: value };
  return { name, params: { ...params, [param]: value }, source };
}

/** Reads any accepted spelling of the name and parameters. Anything unknown is an error that lists what is valid. */
export function readIndicator(givenName: string, givenParams: Record<string, unknown> = {}): Indicator {
  const name = readName('indicator', givenName, INDICATOR_NAMES, NAME_ALIASES);
  let indicator: Indicator = { name, params: { ...INDICATORS[name].defaults }, source: 'close' };
  const seen = new Set<string>();
  for (const [spelling, given] of Object.entries(givenParams)) {
    const param = readParamName(name, spelling);
    if (given === null) continue;
    if (seen.has(param)) throw invalidInput(`The ${param} of ${name} is given twice, in two spellings. Keep one.`);
    seen.add(param);
    indicator = withParam(indicator, param, readParamValue(name, param, given));
  }
  return indicator;
}

/** The id is the same for indicators that give the same values. */
export function indicatorId({ name, params, source }: Indicator): string {
  return `${name}(${source},${Object.values(params)})`;
}

export const fieldsOf = ({ name }: Indicator): readonly string[] => INDICATORS[name].fields;

/** The columns that an indicator reads. One that takes no source reads each bar's range. */
export const inputsOf = ({ name, source }: Indicator): Column[] =>
  INDICATORS[name].takesSource ? [source] : ['high', 'low', 'close'];

/** How many bars to fetch before the first one whose value matters. */
export const warmUpBars = ({ name, params }: Indicator): number => INDICATORS[name].warmUp(params);

export const columnOf = (bars: Bars, column: Column): Series =>
  column === 'quote_volume' ? quoteVolumesOf(bars) : bars[column];

/** One series for each of `fieldsOf(indicator)`, as long as `bars`, with NaN where a value is undefined. */
export function computeIndicator({ name, params, source }: Indicator, bars: Bars): Series[] {
  return INDICATORS[name].compute(params, columnOf(bars, source), bars);
}
