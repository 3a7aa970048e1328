import { basename } from 'node:path';
import { readTextFile } from '@marketglass/core/allowed-files';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import { nameField, timeField, timeframeField } from '@marketglass/toolkit/fields';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { defineTool, type RawArguments } from '@marketglass/toolkit/tool';
import { adjustInput } from '@marketglass/tools/backtest/arguments';
import { blinkx, blinkxRoutes, DEFAULT_BROKERAGE, IST } from '@marketglass/venue-blinkx';
import { z } from 'zod';
import type { BrokerSettings } from '../broker/model.ts';
import { LIMITS } from '../limits.ts';
import { findSandbox } from '../sandbox/installation.ts';
import { STRATEGY_EXAMPLE } from '../strategy/example.ts';
import { Instruments } from '../strategy/instruments.ts';
import { readSymbolKeys } from '../strategy/price-keys.ts';
import { runsOf } from '../strategy/runs.ts';
import { StrategyApi } from '../strategy/strategy-api.ts';
import { openPrices } from './open-prices.ts';
import { MAX_WAIT_SECONDS, presentRun, runOutput } from './run-result.ts';

/** A character takes at most this many bytes in any encoding that is read. */
const BYTES_PER_CHARACTER = 4;

const marketClockField = z
  .string()
  .trim()
  .refine((text) => /^(0?9:(1[6-9]|[2-5]\d)|1[0-5]:[0-5]\d)$/.test(text), 'Give a time in market hours, like 15:20.');

const input = z.object({
  code: z.string().min(1).max(LIMITS.codeCharacters).optional(),
  code_file: z.string().max(4096).optional().describe('A .py file instead'),
  session_id: nameField.default('paper'),
  replay_json: z.unknown().optional().describe('{"2885_NSE": [{"time", "price"}, ...]}, or candles'),
  replay_file: z.string().max(4096).optional().describe('The same as a file'),
  replay_start: timeField(IST).optional().describe("Replays those prices, or else BlinkX's candles, from here"),
  replay_end: timeField(IST).optional().describe("Exclusive; for BlinkX's candles, by default the end of that day"),
  replay_timeframe: timeframeField.optional().describe('1m by default'),
  ...adjustInput,
  symbols: z.record(nameField, nameField).optional().describe('tradingsymbol to price key: {"RELIANCE": "2885_NSE"}'),
  starting_balance: z.number().min(1).max(1e12).optional().describe('Rupees; orders then need funds'),
  broker_rules: z.boolean().default(true).describe('Charges, hours, MIS square-off, lots, ticks, no short delivery'),
  brokerage: z.number().min(0).max(1e6).optional().describe(`Rupees an order; ${DEFAULT_BROKERAGE} by default`),
  square_off_time: marketClockField.optional().describe('HH:MM IST'),
  cost_per_trade: z
    .number()
    .min(0)
    .max(1e6)
    .optional()
    .describe('Rupees a fill. This or cost_pct replaces the charges'),
  cost_pct: z.number().min(0).max(10).optional(),
  max_seconds: z.number().min(0.1).max(LIMITS.runSeconds).default(600).describe('Of real time'),
  wait_seconds: z.number().min(0).default(30).describe(`For the run to end; at most ${MAX_WAIT_SECONDS}`),
});

type Arguments = z.output<typeof input>;

/** `symbols` may also be a plain list of price keys to follow. */
function translate({ symbols, ...rest }: RawArguments): RawArguments {
  const given = fromJsonText(symbols, 'symbols');
  const list = typeof given === 'string' ? given.split(',') : given;
  return { ...rest, symbols: Array.isArray(list) ? Object.fromEntries(list.map((key) => [key, key])) : list };
}

async function readCode({ code, code_file: path }: Arguments, runtime: Runtime): Promise<string> {
  if (code !== undefined && path !== undefined) throw invalidInput('Give code or code_file, not both.');
  if (code !== undefined) return code;
  if (path === undefined) throw invalidInput('code is required, or a .py file in code_file.');
  const file = await runtime.files.locate(path);
  // Python's errors quote their source, which for another kind of file could be a key.
  if (!/\.py$/i.test(file.path)) throw invalidInput('code_file must be a Python file whose name ends in .py.');
  const text = await readTextFile(file, BYTES_PER_CHARACTER * LIMITS.codeCharacters);
  if (text.trim() === '') throw invalidInput('code_file is empty.');
  if (text.length <= LIMITS.codeCharacters) return text;
  throw new CodedError('limit_exceeded', `A strategy has at most ${LIMITS.codeCharacters} characters.`);
}

function brokerSettingsOf(args: Arguments): BrokerSettings {
  const { broker_rules: hasRules, brokerage, square_off_time: squareOffClock, cost_per_trade, cost_pct } = args;
  const hasFlatCosts = cost_per_trade !== undefined || cost_pct !== undefined;
  if (!hasRules && (brokerage !== undefined || squareOffClock !== undefined)) {
    throw invalidInput('brokerage and square_off_time are among the rules that broker_rules: false turns off.');
  }
  if (hasFlatCosts && brokerage !== undefined) {
    throw invalidInput('cost_per_trade and cost_pct replace every charge, brokerage too. Give them or brokerage.');
  }
  const flatCosts = hasFlatCosts ? { perTrade: cost_per_trade ?? 0, percent: cost_pct ?? 0 } : undefined;
  return { hasRules, flatCosts, brokerage, squareOffClock, startingBalance: args.starting_balance };
}

export const runStrategy = defineTool({
  name: 'run_strategy',
  title: 'Run a strategy on paper',
  description:
    'Runs Python in a sandbox with a paper broker; no real order is possible. Prices are live, or replayed at full ' +
    'speed on a virtual clock. In scope, with top-level await and the standard library: LTP_STORE["2885_NSE"], ' +
    'await subscribe(code, exchange), await unsubscribe(code, exchange), await func_place_order(tradingsymbol=, ' +
    'exchange=, transaction_type=BUY|SELL, order_type=MARKET|LIMIT|SL|SL-M, quantity=, price=, trigger_price=, ' +
    "product=CNC|MIS|NRML, validity=DAY|IOC), get_token, logger, and broker, with the plain calls of BlinkX's SDK " +
    "(as Kite Connect's): place_order, modify_order, cancel_order, orders, order_history, trades, positions, " +
    'holdings, margins, ltp, ohlc, quote, historical_data. Await asyncio.sleep in every loop. Returns when the run ' +
    'ends or after wait_seconds.',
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
    const settings = brokerSettingsOf(args);
    const code = await readCode(args, runtime);
    const symbolKeys = readSymbolKeys(args.symbols);
    const source = await openPrices({ ...args, code }, symbolKeys, venue, runtime);
    signal.throwIfAborted();
    const isSupplied = args.replay_json !== undefined || args.replay_file !== undefined;
    // Reading the keys also keeps them out of the stored run, should the code hold one.
    const readsList = venue.hasKeys() && (settings.hasRules || !isSupplied);
    const neverCloses = runtime.demo && source.mode === 'live';
    const instruments = new Instruments({ venue, source, symbolKeys, isSupplied, readsList, neverCloses });
    const api = new StrategyApi(source, settings, instruments);
    const { session_id: sessionId, max_seconds: maxSeconds } = args;
    const fileName = basename(args.code_file ?? 'strategy.py');
    const name = args.code_file === undefined ? `Strategy run "${sessionId}"` : fileName;
    const id = runs.start({ caller, name, code, fileName, sessionId, maxSeconds, source, api, installation });
    const secondsLeft = MAX_WAIT_SECONDS - (performance.now() - calledAt) / SECOND;
    await runs.waitForEnd(caller, id, Math.max(0, Math.min(args.wait_seconds, secondsLeft)), signal);
    // A caller who canceled never learns the run's id, and so could not stop the run later.
    if (signal.aborted) runs.stop(caller, id);
    return presentRun(await runs.find(caller, id));
  },
});
