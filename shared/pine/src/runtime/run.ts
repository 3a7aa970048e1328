import { keepShapeOf } from '@marketglass/core/shapes';
import { Broker } from '../broker/broker.ts';
import { finite } from '../builtins/table.ts';
import type { Program } from '../generate/program.ts';
import type { RequestPlans } from '../generate/requests.ts';
import type { RunOptions, RunResult, Script } from '../script.ts';
import { Budget } from './budget.ts';
import { createContext } from './context.ts';
import type { Declaration } from './declaration.ts';
import { Feeds, mainFeed } from './feeds.ts';
import type { Instance } from './instance.ts';
import { finishPlot } from './plots.ts';
import { Calculation, type Run } from './security.ts';
import type { Sharing } from './sharing.ts';

export interface Compiled extends Pick<Script, 'kind' | 'version'> {
  main: Program;
  plans: RequestPlans;
  shiftedPlots: ReadonlySet<number>;
  /** The same script, for runs that share series. */
  forSweep?: { main: Program; sharing: Sharing };
}

/** A broker that recalculates the script after fills must lead it. Any other follows, when the script calls for it. */
function calculateWithFills(instance: Instance, broker: Broker, bar: number): void {
  broker.runBar(bar, (isClose) => {
    // A calculation after a fill leaves only its orders and its varip variables behind.
    const rollBack = isClose ? undefined : instance.checkpoint();
    instance.calculate(bar);
    rollBack?.();
  });
}

export function runScript(
  compiled: Compiled,
  declaration: Declaration,
  inputs: unknown[],
  options: RunOptions,
): RunResult {
  const { chart } = options;
  const { length } = chart.bars.time;
  const end = Math.min(options.to, length);
  const start = declaration.barCount > 0 ? Math.max(0, length - declaration.barCount) : 0;
  const budget = new Budget();
  budget.foresee(compiled.main.leastSteps, end - start);
  // The declaration is this run's own. Changing it in place keeps one shape for all settings, which V8 reads quickest.
  const overrides = Object.entries(options.overrides ?? {}).filter(([, value]) => value !== undefined);
  const settings = Object.assign(declaration.settings, Object.fromEntries(overrides));
  const broker = compiled.kind === 'strategy' ? new Broker(chart, settings, options.from) : undefined;
  const context = createContext(chart, compiled.version, end - 1, budget, {
    drawingLimits: declaration.drawingLimits,
    broker,
  });
  const run: Run = {
    main: chart,
    endTime: chart.bars.time[end - 1] ?? 0,
    inputs,
    budget,
    plans: compiled.plans,
    hasDynamicRequests: declaration.hasDynamicRequests,
    feeds: new Feeds(options),
    contextCount: 0,
    linesReadingFuture: new Set(),
  };
  // A tape has one value for each bar from the first, so it cannot serve a run that calculates other bars, or some twice.
  const forSweep = start === 0 && !settings.calcOnOrderFills ? compiled.forSweep : undefined;
  const shared = forSweep?.sharing.tapesFor(chart, inputs, end);
  const { instance } = new Calculation(run, (forSweep ?? compiled).main, context, mainFeed(chart), shared?.tapes);
  const { plots, plotOffsets } = instance.state;
  const kept = options.keepPlots ? [...plots.keys()] : [...compiled.shiftedPlots];
  budget.reserve(kept.length * length);
  const columns: Float64Array[] = [];
  for (const index of kept) columns[index] = new Float64Array(length).fill(Number.NaN);

  if (kept.length === 0 && !settings.calcOnOrderFills) instance.calculateAll(start, end);
  else {
    for (let bar = start; bar < end; bar++) {
      budget.startBar();
      if (broker && settings.calcOnOrderFills) calculateWithFills(instance, broker, bar);
      else instance.calculate(bar);
      for (const index of kept) columns[index]![bar] = finite(plots[index]!);
    }
  }
  broker?.finishBefore(end);
  shared?.keep();
  if (shared) keepShapeOf(instance, Math.max(length, budget.held));
  return {
    plots: declaration.plotTitles.map((title, index) =>
      finishPlot(title, plots[index]!, plotOffsets[index]!, columns[index], end),
    ),
    logs: context.logs,
    linesReadingFuture: [...run.linesReadingFuture].sort((a, b) => a - b),
    broker: broker?.result(),
    settings,
  };
}
