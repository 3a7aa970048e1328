// Runs a few lines of Pine on a few bars, and spells the trades so that a test can list them.
import { toBars } from '@marketglass/core/bars';
import { compilePine } from '../src/compile.ts';

const HOUR = 3_600_000;

/** Statements that run on one bar. */
export const at = (bar, ...statements) => [`if bar_index == ${bar}`, ...statements].join('\n    ');

/**
 * A bar is `[open, high, low, close]`, or one price for all four. `declared` holds the arguments of `strategy()`.
 * The tick is 1 and a bar lasts an hour, unless the options say otherwise.
 */
export function runStrategy(lines, prices, options = {}) {
  const { declared = '', version = 6, tickSize = 1, lotSize = 0, hours = 1, from = 0, overrides } = options;
  const header = [`//@version=${version}`, `strategy("Test"${declared && `, ${declared}`})`];
  const bars = toBars(
    prices.map((bar, index) => [index * hours * HOUR, ...(bar.length ? bar : Array(4).fill(bar)), 1]),
  );
  const names = { ticker: 'ABCUSD', prefix: '', baseCurrency: 'ABC', currency: 'USD', type: 'crypto' };
  const chart = { bars, timeframe: `${hours * 60}`, symbol: { ...names, tickSize, lotSize, timezone: 'UTC' } };
  const script = compilePine([...header, ...lines].join('\n'));
  const { broker, plots, logs } = script.run({ chart, inputs: {}, from, to: prices.length, overrides });
  const equity = broker?.equity.addTo(new Float64Array(prices.length));
  return { ...broker, equity, plots: plots.map((plot) => plot.last), logs: logs.map((log) => log.message) };
}

/** As in `L 2: 1@100 to 3@105 X`: the entry's id and size, the bar and price of each fill, and the exit's id. */
function spell({ entryId, quantity, entryBar, entryPrice, exitBar, exitPrice, exitId, reason }) {
  const entry = `${entryId} ${quantity}: ${entryBar}@${entryPrice}`;
  const by = exitId.replace('Close entry(s) order', 'close').replace('Close position order', 'close_all');
  return reason === 'open'
    ? `${entry} open`
    : `${entry} to ${exitBar}@${exitPrice} ${reason === 'risk_rule' ? 'risk' : by}`;
}

export const tradesOf = (lines, prices, options) => runStrategy(lines, prices, options).trades.map(spell);

/** `strategy.entry` calls, with any further arguments. */
export const long = (id = 'L', rest = '') => `strategy.entry("${id}", strategy.long${rest && `, ${rest}`})`;
export const short = (id = 'S', rest = '') => `strategy.entry("${id}", strategy.short${rest && `, ${rest}`})`;
