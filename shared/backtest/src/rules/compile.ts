import type { Study } from '../simulation/study.ts';
import { SeriesCache } from '../strategy/series-cache.ts';
import type { Runner, Strategy } from '../strategy/strategy.ts';
import type { Grid } from '../sweep/grid.ts';
import { instrumentOf } from './broker/instrument.ts';
import { simulate } from './broker/simulate.ts';
import type { StrategyConfig } from './config.ts';
import { explainRun } from './diagnostics.ts';
import { readPath } from './paths.ts';
import { plotLines } from './plot-lines.ts';
import { checkRules, columnsOf, readRules, warmUpOf } from './rules.ts';
import { unitWarnings } from './settings.ts';
import { Comparer, type Line } from './signals/comparer.ts';
import { Lines } from './signals/lines.ts';
import { SignalMaker } from './signals/signals.ts';
import { swapWarnings, whyUnused } from './sweeping.ts';
import { Variants } from './variants.ts';

const FILL_RULES = {
  next_open: "A signal at a bar's close is filled at the next bar's open.",
  close: 'A signal is filled at the close that made it, which real orders can seldom do.',
};
const WITHOUT_OPENS = "Where the data has no opens, it is filled at that bar's close, after its high and low.";
const STOP_FIRST = 'If a bar reaches both a stop and a target, the stop comes first.';

function fillRuleOf({ fill, markets }: Study): string {
  const missesOpens = fill === 'next_open' && markets.some(({ lacksOpens }) => lacksOpens);
  return [FILL_RULES[fill], ...(missesOpens ? [WITHOUT_OPENS] : []), STOP_FIRST].join(' ');
}

function loadRules(variants: Variants, study: Study, grid: Grid | undefined): Runner {
  const cache = new SeriesCache<Line[]>(study, grid ? 'sweep' : 'single');
  const longest = Math.max(...study.markets.map(({ bars }) => bars.time.length));
  const comparer = Comparer.for(longest, cache.seriesToFit * study.markets.length);
  const parts = study.markets.map((market, index) => {
    const lines = new Lines(market.bars, index, cache);
    const maker = new SignalMaker(lines, comparer, market.bars.time.length);
    return { market, maker, instrument: instrumentOf(study, market, index) };
  });
  return {
    prepare(values) {
      const rules = variants.rulesFor(values);
      const signalled = parts.map(({ market, maker }) => ({ market, maker, signals: maker.signals(rules) }));
      return {
        run: (market, leg, sink) =>
          simulate(parts[market]!.instrument, signalled[market]!.signals, rules.settings, leg, sink),
        explain: (trades) => explainRun(signalled, rules, trades),
        plotLines: (market) => plotLines(rules, study.markets[market]!.bars),
      };
    },
  };
}

/** Compiles the JSON rules of a `strategy_config`: indicators, conditions on them, stops and costs. */
export function compileRules(config: StrategyConfig): Strategy {
  const base = readRules(config);
  const variants = new Variants(base);
  return {
    parameter(name) {
      const { id, indicator } = readPath(name, base);
      return { id, isCostly: indicator !== undefined, check: (value) => variants.changeOf(id, value) };
    },
    check: (values) => checkRules(variants.rulesFor(values)),
    needs(values) {
      const rules = variants.rulesFor(values);
      return { columns: columnsOf(rules), warmUpBars: warmUpOf(rules) };
    },
    describe(values, study) {
      const { direction, settings } = variants.rulesFor(values);
      const { fees, slippage } = settings;
      return {
        name: config.name,
        direction,
        fillRule: fillRuleOf(study),
        fees,
        slippage,
        warnings: unitWarnings(settings),
      };
    },
    load: (study, grid) => loadRules(variants, study, grid),
    whyUnused: (grid, parameter) => whyUnused(variants, grid, parameter),
    winnerWarnings: (values) => swapWarnings(base, variants.rulesFor(values)),
  };
}
