import { invalidInput } from '@marketglass/core/errors';
import { finiteOrNull } from '@marketglass/performance/figures';
import type { BrokerSettings } from '@marketglass/pine/broker/settings';
import type { RunResult, Script } from '@marketglass/pine/script';
import { type FundingCharge, fundingCharges } from '../simulation/funding.ts';
import type { Sink } from '../simulation/sink.ts';
import type { Leg, Study } from '../simulation/study.ts';
import { TariffFees } from '../simulation/tariff-fees.ts';
import type { Values } from '../strategy/parameter.ts';
import type { Explanation, PreparedRun, Strategy } from '../strategy/strategy.ts';
import {
  brokerWarnings,
  clockWarnings,
  futureWarnings,
  marginCallWarnings,
  recalculationWarnings,
  refuseOtherCurrency,
  ruinWarning,
  skippedWarnings,
  whyNoTrades,
} from './caveats.ts';
import { describeScript, missingFeeOf } from './description.ts';
import { findInput, readInputValue } from './inputs.ts';
import { type Outcome, report } from './ledger.ts';
import { lastLogs, offsetWarnings, plotLines, plotNames } from './plots.ts';
import { Program } from './program.ts';
import { sharedRun } from './shared-run.ts';
import type { Guard, Overrides, PineSource } from './source.ts';

function brokerOverrides({ fees, slippage }: Overrides): Partial<BrokerSettings> {
  return {
    ...(fees !== undefined && { commissionType: 'percent', commissionValue: 100 * fees }),
    ...(slippage !== undefined && { slippageTicks: 0, slippageFraction: slippage }),
  };
}

interface Setup {
  program: Program;
  overrides: Overrides;
  study: Study;
  /** For each market. */
  funding: FundingCharge[][];
  /** Set in a sweep. */
  run: Script['run'] | undefined;
}

function prepare({ program, overrides, study, funding, run }: Setup, values: Values): PreparedRun {
  // A leg is often reported twice, with and without costs, and the script need not run again for that.
  let latest: { key: string; result: RunResult; outcome: Outcome } | undefined;
  let ruinedAt: number | undefined;

  function trade(index: number, leg: Leg, sink: Sink): Outcome {
    const initialCapital = sink.returns.equity;
    const key = [index, leg.from, leg.to, leg.endsFlat, initialCapital].join();
    if (latest?.key !== key) {
      const market = study.markets[index]!;
      const view = program.view(values, market, study.barMs);
      const { skipped, chart } = view;
      const span = { from: leg.from - skipped, to: leg.to - skipped };
      const options = { ...span, keepPlots: !run, overrides: { ...brokerOverrides(overrides), initialCapital } };
      const result = program.run(values, view, options, run);
      const { tickSize } = chart.symbol;
      const { settings } = result;
      const outcome = { broker: result.broker!, settings, skipped, tickSize, market: index, bars: market.bars, leg };
      latest = { key, result, outcome };
    }
    return latest.outcome;
  }

  function runAfterCosts(market: number, leg: Leg, sink: Sink): void {
    const outcome = trade(market, leg, sink);
    const fee = missingFeeOf(outcome.settings, overrides, study.markets[market]!);
    const tariffFees = fee > 0 ? TariffFees.for(study.markets[market]!, study.barMs) : undefined;
    report(outcome, { fee, tariffFees, funding: funding[market]! }, sink);
  }

  return {
    run(market, leg, sink) {
      const outcome = trade(market, leg, sink);
      const ruin = report(outcome, { fee: 0, funding: overrides.chargesFunding ? funding[market]! : [] }, sink);
      ruinedAt = ruin === undefined ? undefined : outcome.bars.time[ruin];
    },
    afterCosts: study.markets.some(({ isFetched }) => isFetched) ? { run: runAfterCosts } : undefined,
    readsFuture: () => latest!.result.linesReadingFuture.length > 0,
    caveats: () => [
      ...(ruinedAt === undefined ? [] : [ruinWarning(ruinedAt)]),
      ...futureWarnings(latest!.result),
      ...recalculationWarnings(latest!.outcome.settings),
      ...brokerWarnings(latest!.outcome.broker),
      ...marginCallWarnings(latest!.outcome.broker),
      // With no trade at all, `whyNoTrades` says this.
      ...(latest!.outcome.broker.trades.length > 0 ? skippedWarnings(latest!.outcome.broker) : []),
    ],
    plotLines: () => plotLines(latest!.result, latest!.outcome, program.script.isOverlay),
    explain(): Explanation {
      const { result, outcome } = latest!;
      const names = plotNames(result.plots);
      const logs = lastLogs(result, outcome.bars.time.subarray(outcome.skipped));
      return {
        whyNoTrades: whyNoTrades(outcome.broker),
        idleWarnings: [],
        warnings: [...offsetWarnings(result.plots, names), ...logs.warnings],
        tables: logs.rows.length > 0 ? { logs: logs.rows } : {},
        plots: Object.fromEntries(result.plots.map(({ last }, index) => [names[index], finiteOrNull(last)])),
      };
    },
  };
}

/** Compiles a Pine `strategy()` script. Its inputs are its parameters. */
export function compilePineStrategy(source: PineSource, guard: Guard): Strategy {
  const program = new Program(source, guard);
  const { script } = program;
  const { overrides } = source;
  if (script.kind !== 'strategy') {
    const advice = 'Declare it with strategy() and add strategy.entry calls, or read its plots with get_indicators.';
    throw invalidInput(`This script is an indicator(), which places no orders. ${advice}`);
  }
  const settingsOf = (values: Values) => ({
    ...guard(() => script.settings(program.inputsWith(values))),
    ...brokerOverrides(overrides),
  });
  const declared = settingsOf({});
  return {
    parameter(name) {
      const input = findInput(script.inputs, name);
      const read = (given: unknown) => readInputValue(input, given);
      return { id: input.id, isCostly: false, read, check: read };
    },
    needs: (values) => ({ ...program.needs(values), startingBalance: declared.initialCapital }),
    feeds: (values, terms, barMs) => program.feeds(values, terms, barMs),
    describe(values, { markets, barMs }) {
      const market = markets[0]!;
      const warmUpBars = market.first - program.view(values, market, barMs).skipped;
      const description = describeScript(script, settingsOf(values), overrides, market, warmUpBars);
      return { ...description, warnings: [...description.warnings, ...clockWarnings(source.text, market, barMs)] };
    },
    guard,
    load(study, grid) {
      for (const market of study.markets) refuseOtherCurrency(declared, market);
      const funding = study.markets.map((market) => fundingCharges(market, study.barMs));
      const run = grid && guard(() => sharedRun(script, study, grid));
      return {
        prepare: (values) => prepare({ program, overrides, study, funding, run }, values),
      };
    },
  };
}
