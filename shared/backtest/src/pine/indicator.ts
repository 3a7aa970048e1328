import { invalidInput } from '@marketglass/core/errors';
import type { Market, Terms } from '../simulation/study.ts';
import { distinctFeeds } from '../strategy/feeds.ts';
import { futureWarnings } from './caveats.ts';
import { lastLogs, offsetWarnings, plotNames } from './plots.ts';
import { Program } from './program.ts';
import type { Guard, PineScript } from './source.ts';

/** The columns that stand before the plots. */
const OWN_COLUMNS = ['time', 'close'];

/** Compiles a Pine `indicator()` script. */
export function compilePineIndicator(source: PineScript, guard: Guard) {
  const program = new Program(source, guard);
  if (program.script.kind !== 'indicator') {
    throw invalidInput('This script is a strategy(). Give it to `backtest`, whose result has its plots.');
  }
  return {
    needs: () => program.needs({}),
    feeds: (terms: Terms, barMs: number) => distinctFeeds(program.feeds({}, terms, barMs)),
    /** Each plot's values from the market's first bar after the warm-up. */
    run(market: Market, barMs: number) {
      const view = program.view({}, market, barMs);
      const { time } = view.chart.bars;
      const from = market.first - view.skipped;
      const result = program.run({}, view, { from, to: time.length, keepPlots: true });
      const names = plotNames(result.plots, OWN_COLUMNS);
      const logs = lastLogs(result, time);
      return {
        lines: result.plots.map(({ values }, index) => ({ name: names[index]!, values: values!.slice(from) })),
        logs: logs.rows,
        warnings: [
          ...futureWarnings(result),
          ...offsetWarnings(result.plots, names),
          ...(result.plots.length === 0 ? ['The script has no plot() call, so it gives no values.'] : []),
          ...logs.warnings,
        ],
      };
    },
  };
}
