import { DEFAULT_FEES, defaultFeeOf } from '@marketglass/backtest/simulation/fees';
import type { Market } from '@marketglass/backtest/simulation/study';
import type { Description } from '@marketglass/backtest/strategy/strategy';
import { isoTime } from '@marketglass/core/time';
import { firstWarnings } from '@marketglass/core/warnings';
import { finiteOrNull } from '@marketglass/performance/figures';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';
import type { StudyArguments } from '../arguments.ts';
import type { LoadedStudy } from '../data/load.ts';

const MAX_GAPS = 20;
const MAX_WARNINGS = 30;
const PAIR = /^\w+\/([A-Z]{3,5})(?::\w+)?$/;

/** What a backtest's result and a sweep's both say about the data and the rules. */
export const settingOutput = {
  symbol: z.string(),
  market: z.string().nullable(),
  currency: z.string().nullable(),
  strategy_name: z.string(),
  timeframe: z.string(),
  direction: z.string(),
  period_start: z.string(),
  period_end: z.string(),
  periods_per_year: z.number().nullable(),
  assumptions: z.record(z.string(), z.unknown()),
  gaps: tableSchema,
  ...trustOutput,
  as_of: z.string().optional(),
};

function feeBasis(markets: readonly Market[]): string {
  const unknown = markets.filter(({ takerFee }) => typeof takerFee !== 'number').map(({ symbol }) => symbol);
  if (unknown.length === 0) return "the market's own taker fee";
  if (unknown.length === markets.length) return `the default of ${DEFAULT_FEES}, as no taker fee is known`;
  return `each market's own taker fee, or the default of ${DEFAULT_FEES} where none is known: ${unknown.join(', ')}`;
}

/** `fees` is one number, or a map by symbol where the markets' fees differ. It is null under a broker's tariff. */
function feesOf(markets: readonly Market[], given: number | null) {
  if (given !== null) return { fees: given, fees_basis: 'given' };
  const tariff = markets[0]?.tariff;
  if (tariff) return { fees: null, fees_basis: tariff.name };
  const bySymbol = Object.fromEntries(markets.map((market) => [market.symbol, defaultFeeOf(market)]));
  const distinct = [...new Set(markets.map(defaultFeeOf))];
  return { fees: distinct.length === 1 ? distinct[0] : bySymbol, fees_basis: feeBasis(markets) };
}

/** What the prices, and so the balances, are in. Of supplied symbols, only a pair such as EUR/USD says. */
function currencyOf({ markets }: LoadedStudy['history']): string | null {
  const [first, other] = new Set(markets.map(({ listed, symbol }) => listed?.quote ?? PAIR.exec(symbol)?.[1] ?? null));
  return other === undefined ? (first ?? null) : null;
}

function yearBasis({ closes, hoursUnknown }: LoadedStudy['history']): string {
  if (hoursUnknown) return 'unknown';
  return closes ? 'bars seen per calendar year, as this market closes' : '365 days / timeframe';
}

function assumptionsOf({ study, history }: LoadedStudy, strategy: Description, args: StudyArguments) {
  const skipsFunding = history.markets.some(({ fundingCover }) => fundingCover === 'left_out');
  const paysTariff = strategy.fees === null && study.markets[0]?.tariff !== undefined;
  return {
    fill: study.fill,
    fill_rule: strategy.fillRule,
    ...feesOf(study.markets, strategy.fees),
    slippage: strategy.slippage,
    quantities: study.wholeShares ? 'whole shares' : 'fractional',
    periods_per_year: finiteOrNull(study.periodsPerYear),
    periods_per_year_basis: args.periods_per_year === undefined ? yearBasis(history) : 'given',
    ...(history.closes && { closures: 'Nights, weekends and holidays of up to 5 days are not counted as gaps.' }),
    data_source: history.source,
    not_modelled: `${skipsFunding ? 'funding, ' : ''}${strategy.modelsMargin ? '' : 'leverage, liquidation, '}borrowing costs, market impact, order size limits, ${history.includesDividends ? '' : 'dividends, '}${paysTariff ? 'income tax' : 'taxes'}`,
    ...strategy.assumptions,
    ...history.assumptions,
  };
}

export function describeSetting(loaded: LoadedStudy, strategy: Description, args: StudyArguments, warnings: string[]) {
  const { history, study, timeline } = loaded;
  const { markets } = history;
  const read = (history.feeds ?? []).map(({ name, gaps }) => ({ symbol: name, gaps }));
  const gaps = [...markets, ...read].flatMap(({ symbol, gaps: own }) => own.map((gap) => ({ symbol, ...gap })));
  const all = [...history.warnings, ...(gaps.length > MAX_GAPS ? [`gaps lists the first ${MAX_GAPS}.`] : [])];
  return {
    symbol: markets.map(({ symbol }) => symbol).join(', '),
    market: [...new Set(markets.flatMap(({ kind }) => kind ?? []))].join(', ') || null,
    currency: currencyOf(history),
    strategy_name: strategy.name ?? 'unnamed',
    timeframe: history.timeframe.name,
    direction: strategy.direction,
    period_start: isoTime(timeline[0] ?? 0),
    period_end: isoTime(timeline.at(-1) ?? 0),
    periods_per_year: finiteOrNull(study.periodsPerYear),
    assumptions: assumptionsOf(loaded, strategy, args),
    gaps: toTable(gaps.slice(0, MAX_GAPS).map((gap) => ({ ...gap, start: isoTime(gap.start), end: isoTime(gap.end) }))),
    complete: gaps.length === 0,
    warnings: [...firstWarnings(all, MAX_WARNINGS, 'the data'), ...warnings],
    as_of: history.asOf === undefined ? undefined : isoTime(history.asOf),
  };
}
