import { firstFrom } from '@marketglass/backtest/simulation/study';
import { toBars } from '@marketglass/core/bars';
import { asValue } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, isoTime } from '@marketglass/core/time';
import type { Timeframe } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/exchange/candles/grid';
import type { CandleMarket, Candles } from '@marketglass/exchange/model/candles';
import type { FetchArguments } from '../arguments.ts';
import { aboutSymbol, type History, type MarketHistory } from './history.ts';

const DEFAULT_PERIOD = 180 * DAY;
/** For all symbols together. About a minute at Bitget's rate; cached bars do not count. */
export const MOST_REQUESTS = 1000;

export interface Fetch {
  source: Candles;
  timeframe: Timeframe;
  warmUpBars: number;
  /** Told how many bars the window will hold, before any is fetched. */
  checkSize(bars: number): void;
  onProgress(share: number): void;
}

interface Window {
  start: number;
  end: number;
}

function windowOf({ period, start, end }: FetchArguments, grid: Grid): Window {
  if (period !== undefined && start !== undefined) throw invalidInput('Give period or start, not both.');
  const last = Math.min(end ?? Infinity, grid.firstUnclosed(Date.now()));
  const first = Math.max(0, start ?? last - (period ?? DEFAULT_PERIOD));
  if (grid.count(first, last) > 0) return { start: first, end: last };
  throw invalidInput(
    `No closed ${grid.timeframe.name} bar opens from ${isoTime(first)} on and before ${isoTime(last)}.`,
  );
}

async function findMarkets(source: Candles, symbols: string[]) {
  const found = await Promise.all(symbols.map(async (symbol) => ({ symbol, market: await source.findMarket(symbol) })));
  const names = found.map(({ market }) => `${market.symbol} ${market.market}`);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw invalidInput(`Two of the symbols mean the same market, ${twice}. Keep one.`);
  return found;
}

type Funding = Pick<MarketHistory, 'funding' | 'fundingCover'> & { warnings: string[] };

async function fetchFunding(source: Candles, market: CandleMarket, span: Window, wanted: boolean): Promise<Funding> {
  if (market.market !== 'perpetual') return { funding: [], fundingCover: 'none_due', warnings: [] };
  if (!wanted || !source.fundingHistory) return { funding: [], fundingCover: 'left_out', warnings: [] };
  try {
    const { payments, reachesBackTo } = await source.fundingHistory(market, span.start, span.end);
    if (reachesBackTo === null) return { funding: payments, fundingCover: 'whole', warnings: [] };
    const lack = `from ${isoTime(span.start)} to ${isoTime(Math.min(reachesBackTo, span.end))}`;
    const warnings = [`The venue's funding history does not reach the time ${lack}, so no funding was charged there.`];
    return { funding: payments, fundingCover: 'partial', warnings };
  } catch (error) {
    const { code, message } = asValue(error);
    const warnings = [`The funding history is missing (${code}), so none was charged: ${message}`];
    return { funding: [], fundingCover: 'missing', warnings };
  }
}

/** Closed candles from a venue, with enough earlier ones to warm the indicators up. */
export async function fetchHistory(args: FetchArguments, fetch: Fetch): Promise<History> {
  const { source, timeframe } = fetch;
  const { symbols = [] } = args.strategy_config;
  if (symbols.length === 0) {
    throw invalidInput('strategy_config.symbols is required, unless the candles come in ohlcv_json or ohlcv_file.');
  }
  const grid = new Grid(timeframe, source.calendar);
  const { start, end } = windowOf(args, grid);
  fetch.checkSize(grid.count(start, end) * symbols.length);
  const found = await findMarkets(source, symbols);
  const range = {
    timeframe,
    start: grid.back(start, fetch.warmUpBars),
    end,
    maxRequests: Math.floor(MOST_REQUESTS / symbols.length),
  };
  const markets: MarketHistory[] = [];
  const warnings: string[] = [];
  let asOf = Date.now();
  // One at a time: the venue's rate limit sets the pace either way.
  for (const [index, { symbol, market }] of found.entries()) {
    const onProgress = (bars: number, of: number) => fetch.onProgress((index + bars / of) / found.length);
    const series = await source.candles(market, { ...range, onProgress });
    const bars = toBars(series.candles);
    const first = firstFrom(bars.time, start);
    const [firstOpen, lastOpen = 0] = [bars.time[first], bars.time.at(-1)];
    if (firstOpen === undefined) {
      const lack = `${args.exchange} has no ${timeframe.name} bars of ${quote(symbol, 40)}`;
      throw new CodedError(
        'not_found',
        [`${lack} from ${isoTime(start)} to ${isoTime(end)}.`, ...series.warnings].join(' '),
      );
    }
    const traded = { start: firstOpen, end: grid.floor(lastOpen, 1) };
    const { warnings: onFunding, ...funding } = await fetchFunding(source, market, traded, args.funding);
    const gaps = series.gaps.filter((gap) => gap.end > start);
    markets.push({ symbol, kind: market.market, takerFee: market.takerFee, bars, first, gaps, ...funding });
    warnings.push(...aboutSymbol(symbol, found.length, [...series.warnings, ...onFunding]));
    asOf = Math.min(asOf, series.asOf);
  }
  const names = found.map(({ market }) => `${market.symbol} (${market.market})`).join(', ');
  const description = `${args.exchange.toLowerCase()} ${timeframe.name} candles of ${names}`;
  const closes = source.calendar !== undefined && timeframe.ms <= DAY;
  return { markets, timeframe, closes, source: description, asOf, warnings };
}
