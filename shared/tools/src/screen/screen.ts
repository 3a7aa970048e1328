import type { Formula, FormulaValue } from '@marketglass/backtest/pine/formulas';
import { invalidInput } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { counted } from '@marketglass/core/warnings';
import { Grid } from '@marketglass/markets/candles/grid';
import { PAGE_CHARACTERS, pageByPosition, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { pageByRank } from '@marketglass/toolkit/ranked-paging';
import type { Row } from '@marketglass/toolkit/table';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import type { ScreenRequest, screenOutput } from './arguments.ts';
import { type Evaluation, openEvaluator } from './evaluator.ts';
import { aboutMarkets, presentSkipped } from './report.ts';
import { Skip, survey } from './survey.ts';
import { type Screenable, type Universe, universeOf } from './universe.ts';

const OWN_COLUMNS = ['symbol', 'market', 'close', 'quote_volume_24h'];
const MAX_HEADING_CHARACTERS = 120;

/** `where` and `sort` come first, and are there even when not given, so that each has a fixed place. */
const WHERE = 0;
const SORT = 1;

/** Where the screened bar ends, and the place in the matches. */
const cursorSchema = z.tuple([z.number(), z.string()]);

function formulasOf({ where = 'true', sort = '0', columns = [] }: ScreenRequest): Formula[] {
  return [
    { name: 'where', text: where, mustBeBool: true },
    { name: 'sort', text: sort, mustBeBool: false },
    ...columns.map((text, index) => ({ name: `columns.${index}`, text, mustBeBool: false })),
  ];
}

/** The place of each formula that is shown, by its heading: its text, or its name where that is long. */
function headingsOf(formulas: Formula[], hasSort: boolean): Map<string, number> {
  const headings = new Map<string, number>();
  for (const [index, { name, text }] of formulas.entries()) {
    if (index === WHERE || (index === SORT && !hasSort)) continue;
    const trimmed = text.trim();
    // An object would put a heading that is a whole number before the others.
    const heading = trimmed.length > MAX_HEADING_CHARACTERS || /^\d+$/.test(trimmed) ? name : trimmed;
    if (!OWN_COLUMNS.includes(heading)) headings.set(heading, index);
  }
  return headings;
}

/** A market that cannot be judged or ranked is skipped, and never counted as one that does not match. */
function skipIfUndecided({ label, values, isYoung, bars }: Evaluation): Skip | undefined {
  const missing = values[WHERE] === null ? 'where' : values[WHERE] && values[SORT] === null ? 'sort' : undefined;
  if (!missing) return undefined;
  return isYoung
    ? new Skip(label, 'short_history', `${missing} has no value after its ${counted(bars, 'bar')}.`)
    : new Skip(label, 'no_value', `A part of ${missing} is na on the last bar.`);
}

const cellOf = (value: FormulaValue = null) => (typeof value === 'number' ? Number(value.toPrecision(10)) : value);

function rowOf({ market, close, values }: Evaluation, { turnovers }: Universe, headings: Map<string, number>): Row {
  return {
    symbol: market.symbol,
    market: market.market,
    close,
    quote_volume_24h: cellOf(turnovers?.get(market.symbol)),
    ...Object.fromEntries([...headings].map(([heading, index]) => [heading, cellOf(values[index])])),
  };
}

/** The order of `sort` or of `symbols` is fixed on a bar. Turnovers move between pages, and need a cursor that allows for it. */
function pageOf(
  matches: Evaluation[],
  request: ScreenRequest,
  toRow: (match: Evaluation) => Row,
  maxCharacters: number,
) {
  const { sort, ascending, symbols } = request;
  const places = new Map(matches.map((match, place) => [match, place]));
  const placeOf = (match: Evaluation) => places.get(match) ?? 0;
  if (sort === undefined && !symbols) {
    const compare = (a: Evaluation, b: Evaluation) => placeOf(a) - placeOf(b);
    return pageByRank(matches, request, { toRow, maxCharacters, compare, keyOf: ({ label }) => label });
  }
  const rankOf = (match: Evaluation) =>
    sort === undefined ? placeOf(match) : (ascending ? 1 : -1) * Number(match.values[SORT]);
  return pageByPosition(matches, request, { toRow, maxCharacters, positionOf: (one) => [rankOf(one), one.label] });
}

/** Screens every market on one bar: the last that had closed when the first page was asked for. */
export async function screenMarkets(
  exchange: string,
  account: Screenable,
  request: ScreenRequest,
  context: ToolContext<unknown>,
): Promise<z.input<typeof screenOutput>> {
  if (request.ascending && request.sort === undefined) throw invalidInput('ascending needs sort, such as "close".');
  const { candles: source } = account;
  const { timeframe } = request;
  const formulas = formulasOf(request);
  const evaluate = await openEvaluator(formulas, { source, exchange, timeframe, runtime: context.runtime });
  const universe = await universeOf(account, request);
  const grid = new Grid(timeframe, source.calendar);
  const now = source.now();
  const [pinnedEnd, cursor] = readCursor(request.cursor, cursorSchema) ?? [];
  const end = Math.min(pinnedEnd ?? Infinity, grid.firstUnclosed(now));
  const { readings, skipped } = await survey(universe.items, context, async (market, label) => {
    const evaluation = await evaluate(market, label, end);
    return evaluation instanceof Skip ? evaluation : (skipIfUndecided(evaluation) ?? evaluation);
  });

  const matches = readings.filter(({ values }) => values[WHERE]);
  const withBlanks = matches.filter(({ values }) => values.includes(null));
  const withHoles = readings.filter(({ hasHoles }) => hasHoles);
  const young = readings.filter(({ isYoung, hasHoles }) => isYoung && !hasHoles);
  const labels = (evaluations: Evaluation[]) => evaluations.map(({ label }) => label);
  const left = presentSkipped(skipped, universe.items.length);
  const warnings = [
    ...universe.warnings,
    ...left.warnings,
    ...aboutMarkets('Judged on bars with gaps, which were not filled in', labels(withHoles)),
    ...aboutMarkets("Judged on fewer bars than settle the values, which may differ from a chart's", labels(young)),
    ...aboutMarkets('A column is empty, as it is na or needs more history', labels(withBlanks)),
  ];
  const headings = headingsOf(formulas, request.sort !== undefined);
  const room = PAGE_CHARACTERS - JSON.stringify([left.table, warnings]).length;
  const page = pageOf(matches, { ...request, cursor }, (match) => rowOf(match, universe, headings), room);
  const assumptions = Object.assign({}, ...readings.map((reading) => reading.assumptions));
  const isPartial = skipped.length > 0 || withHoles.length > 0 || withBlanks.some(({ isYoung }) => isYoung);
  return {
    timeframe: timeframe.name,
    bar_time: isoTime(grid.back(end, 1)),
    quote: universe.quote,
    screened: readings.length,
    markets: page.table,
    skipped: left.table,
    assumptions: Object.keys(assumptions).length > 0 ? assumptions : undefined,
    total: page.total,
    next_cursor: page.next_cursor && writeCursor([end, page.next_cursor]),
    complete: universe.complete && !isPartial,
    warnings,
    as_of: isoTime(Math.min(now, universe.asOf, ...readings.map(({ asOf }) => asOf))),
  };
}
