import type { Candle } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { DAY, HOUR, MINUTE, SECOND } from '@marketglass/core/time';
import { type Timeframe, timeframeOf } from '@marketglass/core/timeframe';
import { cacheOf } from '../cache.ts';
import type { CandleRange, CandleSeries } from '../model/candles.ts';
import { Download } from './download.ts';
import type { CandleFeed } from './feed.ts';
import { findGaps, judgeGaps } from './gaps.ts';
import { Grid } from './grid.ts';
import { resample } from './resample.ts';
import { CandleStore } from './store.ts';

/** About what a venue's rate limit lets through before a call's deadline. Cached bars do not count. */
const MAX_CANDLE_REQUESTS = 600;
const MAX_BARS = 1_000_000;

/** A venue may still amend a bar just after its close, or serve it late. Until then, nothing about it is kept. */
const FINAL_AFTER_MS = MINUTE;
const ABSENT_AFTER_MS = HOUR;
const NOTABLE_DRIFT_MS = 30 * SECOND;

/** The longest bar that the venue serves and that `timeframe` is a whole number of. */
function buildingBlock(timeframe: Timeframe, feed: CandleFeed): Timeframe {
  const fitting = feed.barLengths.filter((ms) => (timeframe.months ? DAY : timeframe.ms) % ms === 0);
  if (fitting.length > 0) return timeframeOf(Math.max(...fitting));
  const shortest = timeframeOf(Math.min(...feed.barLengths)).name;
  throw invalidInput(`${feed.venue} has no ${timeframe.name} bars. Use ${shortest} or a multiple of it.`);
}

function tooLong(need: string, limit: number): CodedError {
  const advice = 'Use a shorter range or a longer timeframe.';
  return new CodedError('limit_exceeded', `This range takes ${need}, and the limit is ${limit} a call. ${advice}`);
}

function finalPart(download: Download, barMs: number, now: number) {
  const isOld = (open: number, ageMs: number) => open + barMs + ageMs <= now && !download.doubted.has(open);
  return {
    candles: [...download.candles.values()].filter(([open]) => isOld(open, FINAL_AFTER_MS)),
    absent: download.absent.filter((open) => isOld(open, ABSENT_AFTER_MS)),
  };
}

/** The venue's own bars, the forming one included: from the cache, and from the venue where the cache has none. */
async function load(feed: CandleFeed, grid: Grid, range: CandleRange, startedAt: number, runtime: Runtime) {
  const { start, end, maxRequests = MAX_CANDLE_REQUESTS } = range;
  const { ms: barMs, name } = grid.timeframe;
  if ((end - start) / barMs > MAX_BARS) throw tooLong(`${Math.ceil((end - start) / barMs)} ${name} bars`, MAX_BARS);
  const store = new CandleStore(cacheOf(runtime), feed.cacheKey, barMs);
  const known = await store.read(start, end);
  const byTime = new Map(known.candles.map((candle) => [candle[0], candle]));
  const absent = new Set(known.absent);
  const opens = [...grid.opens(start, end)];
  const wanted = opens.filter((open) => !byTime.has(open) && !absent.has(open));

  const download = new Download(feed, grid, startedAt);
  const pages = download.plan(wanted);
  if (pages.length > maxRequests) throw tooLong(`${pages.length} requests to ${feed.venue}`, maxRequests);
  // A clock that runs ahead of the venue's would take a forming bar for a closed one.
  const now = () => Math.min(startedAt, download.venueNow ?? Infinity);
  let atHand = opens.length - wanted.length;
  try {
    await download.run(pages, (bars) => {
      atHand += bars;
      range.onProgress?.(atHand, opens.length);
    });
  } finally {
    // What a failed call did fetch is kept, so that trying again gets further.
    await store.add(finalPart(download, barMs, now()));
  }
  for (const [time, candle] of download.candles) byTime.set(time, candle);
  const candles = [...byTime.values()].filter(([time]) => time >= start && time < end).sort((a, b) => a[0] - b[0]);
  return { candles, now: now(), asOf: download.asOf ?? startedAt, warnings: [...download.warnings.values()] };
}

/** Any range of any timeframe from a feed: each closed bar once, the gaps named, and the forming bar apart. */
export async function readCandles(feed: CandleFeed, range: CandleRange, runtime: Runtime): Promise<CandleSeries> {
  const startedAt = Date.now();
  const grid = new Grid(range.timeframe, feed.calendar);
  const venueGrid = new Grid(buildingBlock(range.timeframe, feed), feed.calendar);
  const start = grid.ceil(Math.max(0, range.start));
  const end = Math.max(start, Math.min(grid.ceil(range.end), venueGrid.floor(startedAt, 1)));
  const {
    candles: parts,
    now,
    asOf,
    warnings,
  } = await load(feed, venueGrid, { ...range, start, end }, startedAt, runtime);

  const isBuilt = venueGrid.timeframe.name !== grid.timeframe.name;
  const bars = isBuilt ? resample(parts, grid) : parts;
  const unclosed = grid.firstUnclosed(now);
  const isClosed = ([time]: Candle) => time < unclosed;
  const closedEnd = Math.min(end, unclosed);
  const judge = (candles: Candle[], on: Grid) => judgeGaps(findGaps(candles, on, start, closedEnd), candles, on, feed);
  const candles = bars.filter(isClosed);
  const own = judge(candles, grid);
  const ofParts = isBuilt ? judge(parts.filter(isClosed), venueGrid) : own;
  warnings.push(...ofParts.warnings);
  if (isBuilt && ofParts.gaps.length > 0) {
    warnings.push(`The ${grid.timeframe.name} bars are built from the ${venueGrid.timeframe.name} bars that exist.`);
  }
  if (startedAt - now > NOTABLE_DRIFT_MS && end > unclosed) {
    const drift = `This machine's clock is ${Math.round((startedAt - now) / SECOND)} s ahead of ${feed.venue}'s`;
    warnings.push(`${drift}, so the venue's clock decided which bars have closed.`);
  }
  const forming = bars.find(([time]) => time === unclosed) ?? null;
  return { candles, forming, gaps: own.gaps, asOf, complete: ofParts.gaps.length === 0, warnings };
}
