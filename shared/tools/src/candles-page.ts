import { type Candle, toBars } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { DAY, isoTime } from '@marketglass/core/time';
import { type Timeframe, timeframeOf } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import type { CandleSeries, Candles, Gap } from '@marketglass/markets/model/candles';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import { type PageRequest, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { fitTable, tableSchema, toTable } from '@marketglass/toolkit/table';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';

/** Digits make many tokens for their length, so a page of bars is kept shorter than other pages. */
const PAGE_CHARACTERS = 31_000;
/** No more bars than this can fit in `PAGE_CHARACTERS`. */
const MAX_PAGE_BARS = 800;
const MAX_GAPS = 50;

export interface CandleRequest extends PageRequest {
  symbol: string;
  market?: MarketKind | undefined;
  timeframe: Timeframe;
  start?: number | undefined;
  end?: number | undefined;
  generate_chart?: boolean | undefined;
}

const number = z.number();

export const candlesOutput = z.object({
  symbol: z.string(),
  market: z.string(),
  timeframe: z.string(),
  candles: tableSchema,
  gaps: tableSchema,
  forming: z
    .object({
      time: z.string(),
      open: number,
      high: number,
      low: number,
      close: number,
      volume: number.optional(),
      quote_volume: number.optional(),
    })
    .nullable(),
  assumptions: z.record(z.string(), z.string()).optional(),
  ...pageOutput,
});

/** Where the next page starts, and how many bars the pages before it held. */
const cursorSchema = z.tuple([number, number]);

function candleRow([time, open, high, low, close, volume, quoteVolume]: Candle) {
  const volumes = { volume: Number.isNaN(volume) ? undefined : volume, quote_volume: quoteVolume };
  return { time: isoTime(time), open, high, low, close, ...volumes };
}

const gapRow = ({ start, end, bars }: Gap) => ({ start: isoTime(start), end: isoTime(end), bars });

function checkOrder({ start, end }: CandleRequest): void {
  if (start !== undefined && end !== undefined && start >= end) {
    throw invalidInput(`start (${isoTime(start)}) must be before end (${isoTime(end)}), which is exclusive.`);
  }
}

/** The start of the first day from `start` on that has a bar. Daily bars find it in few requests. */
async function firstDayWithBars(source: Candles, market: Market, start: number, end: number): Promise<number> {
  const timeframe = timeframeOf(DAY);
  const days = await source.candles(market, {
    timeframe,
    start: new Grid(timeframe, source.calendar).floor(start),
    end,
  });
  return (days.candles[0] ?? days.forming)?.[0] ?? end;
}

/** Fetches one page of bars. If the page is empty, it skips ahead to the first day that has bars. */
async function fetchPage(source: Candles, market: Market, grid: Grid, page: PageSpan) {
  const { start, bars, closedEnd, end, onProgress } = page;
  const read = async (from: number) => {
    const until = grid.forward(from, bars, closedEnd);
    const range = { timeframe: grid.timeframe, start: from, end: until < closedEnd ? until : end, onProgress };
    return { series: await source.candles(market, range), until };
  };
  const first = await read(start);
  if (first.series.candles.length > 0 || first.series.endsAt !== undefined || first.until >= closedEnd) return first;
  const resume = Math.min(closedEnd, grid.floor(await firstDayWithBars(source, market, first.until, closedEnd)));
  if (resume <= first.until) return first;
  const { series, until } = await read(resume);
  const skipped = { start, end: resume, bars: grid.count(start, resume) };
  const warning = `There are no bars from ${isoTime(start)} to ${isoTime(resume)}; the history may start there.`;
  const noted = { gaps: [skipped, ...series.gaps], warnings: [warning, ...series.warnings], complete: false };
  return { series: { ...series, ...noted }, until };
}

interface PageSpan {
  start: number;
  bars: number;
  /** Where the closed bars of the whole range end. */
  closedEnd: number;
  /** The end that was asked for, which may take in the forming bar. */
  end: number;
  onProgress(bars: number, total: number): void;
}

function presentGaps({ gaps }: CandleSeries, pageEnd: number) {
  const onPage = gaps.filter((gap) => gap.start < pageEnd);
  const warnings = onPage.length > MAX_GAPS ? [`Only the first ${MAX_GAPS} of ${onPage.length} gaps are listed.`] : [];
  return { table: toTable(onPage.slice(0, MAX_GAPS).map(gapRow)), warnings };
}

/** One page of a range. Only that page is fetched, so `total` counts the later bars as if none were missing. */
export async function readCandlePage(
  source: Candles,
  request: CandleRequest,
  context: Pick<ToolContext<unknown>, 'reportProgress' | 'attachFigure' | 'runtime'>,
): Promise<z.input<typeof candlesOutput>> {
  checkOrder(request);
  const market = await source.findMarket(request.symbol, request.market);
  const now = source.now();
  if (request.start !== undefined && request.start > now) {
    throw invalidInput(`start (${isoTime(request.start)}) is in the future. Give an earlier one.`);
  }
  const grid = new Grid(request.timeframe, source.calendar);
  const end = request.end ?? grid.floor(now, 1);
  let closedEnd = Math.min(grid.ceil(end), grid.firstUnclosed(now));
  const cursor = readCursor(request.cursor, cursorSchema);
  const barsBefore = cursor?.[1] ?? 0;
  const givenStart = cursor?.[0] ?? request.start;
  let reported = 0;
  const onProgress = (progress: number, total: number) => {
    if (progress > reported) context.reportProgress({ progress, total });
    reported = Math.max(reported, progress);
  };
  const bars = Math.min(request.limit, MAX_PAGE_BARS);
  const read = () => {
    const start = grid.ceil(givenStart ?? grid.back(closedEnd, request.limit));
    return fetchPage(source, market, grid, { start, bars, closedEnd, end, onProgress });
  };
  let page = await read();
  if (page.series.endsAt !== undefined) {
    closedEnd = Math.min(closedEnd, grid.ceil(page.series.endsAt));
    // The latest bars of a delisted market are those before its delisting.
    if (givenStart === undefined) page = await read();
  }
  const { series, until } = page;

  const candles = fitTable(series.candles.map(candleRow), PAGE_CHARACTERS);
  const next = series.candles[candles.rows.length]?.[0] ?? until;
  const shown = barsBefore + candles.rows.length;
  const barsLeft = grid.count(next, closedEnd);
  const gaps = presentGaps(series, next);
  if (request.generate_chart) {
    const title = `${market.symbol} ${market.market}, ${request.timeframe.name}`;
    const subtitle =
      barsLeft > 0 || barsBefore > 0 ? `Bars ${barsBefore + 1} to ${shown} of ${shown + barsLeft}` : undefined;
    const zoneMs = -(source.calendar?.offsetMs(timeframeOf(DAY)) ?? 0);
    const { time, open, high, low, close, volume } = toBars(series.candles.slice(0, candles.rows.length));
    const prices = [{ symbol: market.symbol, currency: market.quote, time, open, high, low, close, volume }];
    context.attachFigure({ title, subtitle, isSimulated: context.runtime.demo, zoneMs, prices }, 'In candles.');
  }
  const leftOut = `${barsLeft} more bars, from ${isoTime(next)} to ${isoTime(closedEnd)}, are not on this page.`;
  return {
    symbol: market.symbol,
    market: market.market,
    timeframe: request.timeframe.name,
    candles,
    gaps: gaps.table,
    forming: barsLeft === 0 && series.forming ? candleRow(series.forming) : null,
    assumptions: series.assumptions,
    total: shown + barsLeft,
    complete: series.complete,
    warnings: [
      ...series.warnings,
      ...gaps.warnings,
      ...(barsLeft > 0 ? [`${leftOut} Pass next_cursor as cursor, or use a longer timeframe.`] : []),
    ],
    as_of: isoTime(series.asOf),
    next_cursor: barsLeft > 0 ? writeCursor([next, shown]) : undefined,
  };
}
