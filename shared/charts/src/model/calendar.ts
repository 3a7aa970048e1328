import { DAY } from '@marketglass/core/time';
import type { Bar, BarPanel, Figure, MonthReturn, YearReturn } from '../figure.ts';
import { extentOf, formatFixed, formatNumber, withSign } from '../numbers.ts';
import { shading } from './heat.ts';

export const MONTH_NAMES = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
export const PARTIAL_NOTE = '* part of the period';
/** A century of days. */
const MAX_PERIODS = 36_600;

export interface CalendarRow {
  year: number;
  /** January to December. */
  months: (MonthReturn | undefined)[];
  total: YearReturn | undefined;
}

const monthNumber = (label: string) => Number(label.slice(0, 4)) * 12 + Number(label.slice(5, 7)) - 1;
const monthLabel = (number: number) => `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, '0')}`;

const PERIODS = {
  month: { numberOf: monthNumber, labelOf: monthLabel },
  day: {
    numberOf: (label: string) => Date.parse(label) / DAY,
    labelOf: (number: number) => new Date(number * DAY).toISOString().slice(0, 10),
  },
};

/** A panel's bars in the order to draw them. Months and days run evenly, with an empty place for each that has no bar. */
export function evenBars({ by, bars }: BarPanel): readonly Bar[] {
  if (by !== 'month' && by !== 'day') return bars;
  const { numberOf, labelOf } = PERIODS[by];
  const byPeriod = new Map(bars.map((bar) => [numberOf(bar.label), bar]));
  const [first, last] = extentOf([...byPeriod.keys()]) ?? [0, -1];
  const periods = Array.from({ length: Math.min(MAX_PERIODS, last - first + 1) }, (_, at) => first + at);
  const even = periods.map((period) => byPeriod.get(period) ?? { label: labelOf(period), value: null });
  const placed = new Set(even);
  return [...even, ...bars.filter((bar) => !placed.has(bar))];
}

/** A row for each year from the first month's to the last's. */
export function calendarOf({ months = [], years = [] }: Figure): CalendarRow[] {
  const byMonth = new Map(months.map((month) => [monthNumber(month.month), month]));
  const [first, last] = extentOf([...byMonth.keys()].map((number) => Math.floor(number / 12))) ?? [0, -1];
  return Array.from({ length: last - first + 1 }, (_, at) => first + at).map((year) => ({
    year,
    months: MONTH_NAMES.map((_, month) => byMonth.get(year * 12 + month)),
    total: years.find((total) => total.year === year),
  }));
}

type PeriodReturn = MonthReturn | YearReturn;

export function returnFigure({ returnPct, isPartial }: PeriodReturn): string {
  if (returnPct === null || !Number.isFinite(returnPct)) return '–';
  const figure = Math.abs(returnPct) < 1000 ? formatFixed(returnPct, 1) : formatNumber(returnPct);
  return withSign(figure) + (isPartial ? '*' : '');
}

/** Shades periods of one length by their returns. */
export const returnShading = (periods: readonly PeriodReturn[] = []) =>
  shading(extentOf(periods.map(({ returnPct }) => returnPct)) ?? [0, 0]);

export const hasPartial = ({ months = [], years = [] }: Figure) =>
  [...months, ...years].some(({ isPartial }) => isPartial);
