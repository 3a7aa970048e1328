import type { Terms } from '@marketglass/backtest/simulation/study';
import { compileStrategy, type StrategySource } from '@marketglass/backtest/strategy/compile';
import type { FeedRequest, Needs } from '@marketglass/backtest/strategy/strategy';
import type { Grid } from '@marketglass/backtest/sweep/grid';
import { planRuns } from '@marketglass/backtest/sweep/read-grid';
import { readTextFile } from '@marketglass/core/allowed-files';
import { invalidInput } from '@marketglass/core/errors';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { PINE_ONLY, type StudyArguments } from './arguments.ts';
import { poolOf } from './threads/pool.ts';

/** Well above the compiler's limit on a script's length, which gives the better message. */
const MAX_SCRIPT_FILE_BYTES = 4e6;

/** A call's strategy, checked and ready to be sent to a thread. */
export interface OpenStrategy {
  source: StrategySource;
  needs: Needs;
  /** Undefined for a single run. */
  grid: Grid | undefined;
  /** Set for a script, which may read other candles than its market's. */
  findFeeds?(terms: Terms, barMs: number): Promise<FeedRequest[]>;
}

function refusePineArguments(args: StudyArguments): void {
  const name = PINE_ONLY.find((one) => args[one] !== undefined);
  if (!name) return;
  const inConfig = { symbol: 'symbols', timeframe: 'timeframe', fees: 'fees', slippage: 'slippage' }[name as string];
  throw invalidInput(`${name} goes with pine.${inConfig ? ` Did you mean "strategy_config.${inConfig}"?` : ''}`);
}

async function sourceOf(
  args: StudyArguments,
  { runtime }: ToolContext<unknown>,
  example: object,
): Promise<StrategySource> {
  const { strategy_config: config, pine, pine_file: path, inputs = {}, fees, slippage } = args;
  if ([config, pine, path].filter((given) => given !== undefined).length > 1) {
    throw invalidInput('Give only one of strategy_config, pine and pine_file.');
  }
  if (config) {
    refusePineArguments(args);
    return { kind: 'rules', config };
  }
  const text = path === undefined ? pine : await readTextFile(await runtime.files.locate(path), MAX_SCRIPT_FILE_BYTES);
  if (text === undefined) {
    throw invalidInput(`strategy_config is required, or a script in pine. Example: ${JSON.stringify(example)}`);
  }
  if (args.fill === 'close') {
    throw invalidInput(
      'fill goes with strategy_config. In a script, set process_orders_on_close = true in strategy().',
    );
  }
  return { kind: 'pine', text, inputs, overrides: { fees, slippage, chargesFunding: args.funding === true } };
}

/** Compiles a call's strategy and checks its grid, so that any mistake in them is found before a candle is fetched. */
export async function openStrategy(
  args: StudyArguments & { grid?: Record<string, unknown> },
  context: ToolContext<unknown>,
  example: object,
): Promise<OpenStrategy> {
  const { runtime, signal } = context;
  const source = await sourceOf(args, context, example);
  if (source.kind === 'rules') {
    const compiled = await compileStrategy(source);
    return { source, ...planRuns(compiled, args.grid) };
  }
  const pool = poolOf(runtime);
  const { needs, grid } = await pool.run('planRuns', [source, args.grid], signal);
  const findFeeds = async (terms: Terms, barMs: number) =>
    await pool.run('feedsOf', [source, grid, terms, barMs], signal);
  return { source, needs, grid, findFeeds };
}
