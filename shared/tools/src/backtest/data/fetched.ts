import { firstFrom } from '@marketglass/backtest/simulation/study';
import { toBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, isoTime } from '@marketglass/core/time';
import type { Timeframe } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import { periodStart } from '../../period.ts';
import { chartOf, type FetchArguments } from '../arguments.ts';
import { fetchFunding, fundingKnownFrom, type Window } from './funding.ts';
import { aboutSymbol, type History, type MarketHistory } from './history.ts';

const DEFAULT_PERIOD = 180 * DAY;
/** The limit for all symbols together, which takes about a minute at Bitget's rate. Cached bars do not count. */
const MAX_REQUESTS = 1000;

interface Fetch {
  source: Candles;
  timeframe: Timeframe;
  warmUpBars: number;
  /** Is called with how many bars the window will hold, before any is fetched. */
  checkSize(bars: number): void;
  onProgress(share: number): void;
}

function windowOf({ period, start, end }: FetchArguments, grid: Grid, now: number): Window {
  const last = Math.min(end ?? Infinity, grid.firstUnclosed(now));
  const first = Math.max(0, start ?? periodStart(period ?? { ms: DEFAULT_PERIOD }, last, Math.min(end ?? now, now)));
  if (grid.count(first, last) > 0) return { start: first, end: last };
  throw invalidInput(
    `No closed ${grid.timeframe.name} bar opens from ${isoTime(first)} on and before ${isoTime(last)}.`,
  );
}

/** Left to its default, the window starts no earlier than the venue's funding history. */
async function tradedWindow(args: FetchArguments, source: Candles, markets: Market[], grid: Grid) {
  const asked = windowOf(args, grid, source.now());
  const assumptions: Record<string, string> = {};
  if (!args.funding || args.start !== undefined || args.period !== undefined) return { ...asked, assumptions };
  const start = await fundingKnownFrom(source, markets, asked);
  // A window with no known funding at all is refused when its funding is fetched.
  if (start === asked.start || grid.count(start, asked.end) === 0) return { ...asked, assumptions };
  assumptions.window = `Starts where the venue's funding history does. With funding: false it is ${DEFAULT_PERIOD / DAY} days.`;
  return { start, end: asked.end, assumptions };
}

async function findMarkets(source: Candles, symbols: string[]) {
  const found = await Promise.all(symbols.map(async (symbol) => ({ symbol, market: await source.findMarket(symbol) })));
  const names = found.map(({ market }) => `${market.symbol} ${market.market}`);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw invalidInput(`Two of the symbols mean the same market, ${twice}. Keep one.`);
  return found;
}

/** A venue that lists its fees has left this one out, and the default would pass for it. */
function refuseBlankFee({ strategy_config, fees, exchange }: FetchArguments, { symbol, takerFee }: Market): void {
  if (takerFee !== null || (strategy_config?.fees ?? fees) !== undefined) return;
  throw new CodedError('bad_reply', `${exchange} sent no taker fee for ${quote(symbol, 40)}. Try again, or give fees.`);
}

/** Closed candles from a venue, with enough earlier ones to warm the indicators up. */
export async function fetchHistory(args: FetchArguments, fetch: Fetch): Promise<History> {
  const { source, timeframe } = fetch;
  const { symbols, symbolsName } = chartOf(args);
  if (symbols.length === 0) {
    throw invalidInput(`${symbolsName} is required, unless the candles come in ohlcv_json or ohlcv_file.`);
  }
  if (args.period !== undefined && args.start !== undefined) throw invalidInput('Give period or start, not both.');
  const found = await findMarkets(source, symbols);
  for (const { market } of found) refuseBlankFee(args, market);
  const grid = new Grid(timeframe, source.calendar);
  const { start, end, assumptions } = await tradedWindow(
    args,
    source,
    found.map(({ market }) => market),
    grid,
  );
  fetch.checkSize(grid.count(start, end) * symbols.length);
  const range = {
    timeframe,
    start: grid.back(start, fetch.warmUpBars),
    end,
    maxRequests: Math.floor(MAX_REQUESTS / symbols.length),
  };
  const markets: MarketHistory[] = [];
  const warnings: string[] = [];
  let asOf = source.now();
  // The symbols are fetched one at a time, since the venue's rate limit sets the pace either way.
  for (const [index, { symbol, market }] of found.entries()) {
    const onProgress = (bars: number, of: number) => fetch.onProgress((index + bars / of) / found.length);
    const series = await source.candles(market, { ...range, onProgress });
    const bars = toBars(series.candles);
    const first = firstFrom(bars.time, start);
    const firstOpen = bars.time[first];
    const lastOpen = bars.time.at(-1) ?? 0;
    if (firstOpen === undefined) {
      const problem = `${args.exchange} has no ${timeframe.name} bars of ${quote(symbol, 40)}`;
      throw new CodedError(
        'not_found',
        [`${problem} from ${isoTime(start)} to ${isoTime(end)}.`, ...series.warnings].join(' '),
      );
    }
    // No position opens before the first bar's close.
    const held = { start: grid.floor(firstOpen, 1), end: grid.floor(lastOpen, 1) };
    const funding = await fetchFunding(source, market, held, series.gaps, args.funding);
    const gaps = series.gaps.filter((gap) => gap.end > start);
    const listing = {
      kind: market.market,
      takerFee: market.takerFee,
      listed: market,
      isFetched: true,
      ...(market.tariff && { tariff: market.tariff }),
    };
    markets.push({ symbol, ...listing, bars, first, gaps, ...funding });
    warnings.push(...aboutSymbol(symbol, found.length, series.warnings));
    Object.assign(assumptions, series.assumptions);
    asOf = Math.min(asOf, series.asOf);
  }
  const names = found.map(({ market }) => `${market.symbol} (${market.market})`).join(', ');
  const description = `${args.exchange.toLowerCase()} ${timeframe.name} candles of ${names}`;
  const closes = source.calendar !== undefined && timeframe.ms <= DAY;
  return { markets, timeframe, closes, source: description, assumptions, asOf, warnings };
}
