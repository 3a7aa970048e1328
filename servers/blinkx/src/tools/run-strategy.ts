import { readCandles } from '@marketglass/candles/read';
import { currentScope } from '@marketglass/core/call-scope';
import { invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { DAY, MINUTE, SECOND } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { nameField, timeField, timeframeField } from '@marketglass/toolkit/fields';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { defineTool, type RawArguments } from '@marketglass/toolkit/tool';
import { adjustInput } from '@marketglass/tools/backtest/arguments';
import { wantedSymbols } from '@marketglass/tools/backtest/data/symbols';
import { poolToRead } from '@marketglass/tools/backtest/threads/pool';
import { type BlinkxAccount, blinkx, blinkxRoutes, IST, istMidnight } from '@marketglass/venue-blinkx';
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { historicalReplay } from '../prices/historical-replay.ts';
import { LivePrices } from '../prices/live.ts';
import type { PriceSource } from '../prices/source.ts';
import { suppliedReplay } from '../prices/supplied-replay.ts';
import { findSandbox } from '../sandbox/installation.ts';
import { STRATEGY_EXAMPLE } from '../strategy/example.ts';
import { priceKeyResolver } from '../strategy/price-key-resolver.ts';
import { namedKeys, readSymbolKeys } from '../strategy/price-keys.ts';
import { runsOf } from '../strategy/runs.ts';
import { StrategyApi } from '../strategy/strategy-api.ts';
import { MAX_WAIT_SECONDS, presentRun, runOutput, waitForEnd } from './run-result.ts';

const input = z.object({
  code: z.string().min(1).max(LIMITS.codeCharacters),
  session_id: nameField.default('paper'),
  replay_json: z.unknown().optional().describe('{"2885_NSE": [{"time", "price"}, ...]}, or candles'),
  replay_file: z.string().max(4096).optional().describe('The same as a file'),
  replay_start: timeField(IST).optional().describe("Replays BlinkX's candles from here"),
  replay_end: timeField(IST).optional().describe('Exclusive; by default the end of that day'),
  replay_timeframe: timeframeField.optional().describe('1m by default'),
  ...adjustInput,
  symbols: z.record(nameField, nameField).optional().describe('tradingsymbol to price key: {"RELIANCE": "2885_NSE"}'),
  cost_per_trade: z.number().min(0).max(1e6).default(0).describe('Rupees a fill'),
  cost_pct: z.number().min(0).max(10).default(0),
  max_seconds: z.number().min(0.1).max(LIMITS.runSeconds).default(600).describe('Of real time'),
  wait_seconds: z.number().min(0).default(30).describe(`For the run to end; at most ${MAX_WAIT_SECONDS}`),
});

/** `symbols` may also be a plain list of price keys to follow. */
function translate({ symbols, ...rest }: RawArguments): RawArguments {
  const given = fromJsonText(symbols, 'symbols');
  const list = typeof given === 'string' ? given.split(',') : given;
  return { ...rest, symbols: Array.isArray(list) ? Object.fromEntries(list.map((key) => [key, key])) : list };
}

async function openPrices(
  args: z.output<typeof input>,
  symbolKeys: Map<string, string>,
  venue: BlinkxAccount,
  runtime: Runtime,
): Promise<PriceSource> {
  const {
    replay_json: json,
    replay_file: file,
    replay_start: start,
    replay_end: end,
    replay_timeframe: timeframe,
  } = args;
  if ([json, file, start].filter((given) => given !== undefined).length > 1) {
    throw invalidInput('Give only one of replay_json, replay_file and replay_start.');
  }
  const keys = namedKeys(args.code, symbolKeys);
  if (start !== undefined) {
    const range = { start, end: end ?? istMidnight(start) + DAY, timeframe: timeframe ?? timeframeOf(MINUTE) };
    return historicalReplay(venue, range, keys, args);
  }
  if (end !== undefined || timeframe) throw invalidInput('replay_end and replay_timeframe need replay_start.');
  const reading = { ...IST, ticks: true };
  // A bhavcopy names its rows by symbol, and other data may by price key.
  const names = [...symbolKeys.keys(), ...keys];
  if (json !== undefined) {
    return suppliedReplay(readCandles(json, { ...reading, wanted: wantedSymbols(names) }), symbolKeys, keys, args);
  }
  if (file === undefined) {
    if (args.adjust || args.splits)
      throw invalidInput('adjust and splits need a replay. Live prices are never adjusted.');
    return new LivePrices(venue, runtime, keys);
  }
  // The file is read on a thread, because a long one would hold up other calls.
  const located = await runtime.files.locate(file);
  const pool = await poolToRead(runtime, located);
  const data = await pool.run('readSupplied', [located, reading, names], currentScope().signal);
  return suppliedReplay(data, symbolKeys, keys, args);
}

export const runStrategy = defineTool({
  name: 'run_strategy',
  title: 'Run a strategy on paper',
  description:
    'Runs Python in a sandbox with a paper broker; no real order is possible. Prices are live, or replayed at full ' +
    'speed on a virtual clock. In scope, with top-level await and the standard library: LTP_STORE["2885_NSE"], ' +
    'await subscribe(code, exchange), await unsubscribe(code, exchange), await func_place_order(tradingsymbol=, ' +
    'exchange=, transaction_type=BUY|SELL, order_type=MARKET|LIMIT, quantity=, price=, product=, validity=DAY|IOC), ' +
    'get_token, logger. Await asyncio.sleep in every loop. Returns when the run ends or after wait_seconds.',
  risk: 'execute',
  riskReason: "Runs the caller's Python in a sandboxed process, against a paper broker.",
  routes: [...new Set([...blinkx.routes.candles, ...blinkxRoutes.livePrices])],
  input,
  translate,
  output: runOutput,
  example: STRATEGY_EXAMPLE,
  async run(args, { runtime, caller, signal }) {
    const calledAt = performance.now();
    const venue = blinkx.accounts(runtime).get();
    const installation = findSandbox();
    const runs = runsOf(runtime);
    runs.assertCapacity();
    const symbolKeys = readSymbolKeys(args.symbols);
    const source = await openPrices(args, symbolKeys, venue, runtime);
    signal.throwIfAborted();
    const api = new StrategyApi(
      source,
      { perTrade: args.cost_per_trade, percent: args.cost_pct },
      priceKeyResolver(venue, source, symbolKeys),
    );
    const { code, session_id: sessionId, max_seconds: maxSeconds } = args;
    const run = runs.start({ caller, code, sessionId, maxSeconds, source, api, installation });
    const secondsLeft = MAX_WAIT_SECONDS - (performance.now() - calledAt) / SECOND;
    await waitForEnd(run, Math.max(0, Math.min(args.wait_seconds, secondsLeft)), signal);
    // A caller who canceled never learns the run's id, and so could not stop the run later.
    if (signal.aborted) run.stop('stop_strategy');
    return presentRun(run);
  },
});
