// No LEAN file lists splits. They show only as a jump in price between two fills of a share that was held.
import { groupBy } from '@marketglass/core/collections';
import { sum } from '@marketglass/core/decimal';
import { quote } from '@marketglass/core/secrets';
import { DAY, isoTime } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import { type Completeness, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import type { Fill } from '@marketglass/venue-quantconnect/lean';
import { looksLikeShare } from './multipliers.ts';
import type { Trade } from './trade.ts';

/** A two-for-one split still shows as this large a ratio if the share also gains a tenth. */
const MIN_JUMP = Math.log(1.8);
/** Three deviations of a share that moves 3% a day. Ordinary moves grow with the root of the time between two fills. */
const DAILY_REACH = 0.09;
/** A smaller gap between a fill's price and LEAN's entry price is more likely an average of several fills. */
const MIN_RESTATEMENT = Math.log(1.2);
const SPLIT_DENOMINATORS = [1, 2, 3, 4];

export interface Split {
  /** The fills between which it happened. */
  before: Fill;
  after: Fill;
  /** New shares for each old one. Unless LEAN applied the split, this is only the ratio of the two prices. */
  ratio: number;
  /**
   * `applied`: LEAN changed the position, as it does with raw prices. `unadjusted`: LEAN took the jump as profit or
   * loss. `unknown`: the source has no trades of LEAN's to tell by.
   */
  status: 'applied' | 'unadjusted' | 'unknown';
}

/** The stretch between two neighbouring fills of one share. */
type Gap = Pick<Split, 'before' | 'after'> & { isHeld: boolean };

const jumpOf = ({ before, after }: Gap) => Math.log(before.price / after.price);

function gapsOf(fills: Fill[]): Gap[] {
  let held = 0;
  const gaps: Gap[] = [];
  for (const [index, before] of fills.entries()) {
    held = sum([held, before.quantity]);
    const after = fills[index + 1];
    if (after && before.price > 0 && after.price > 0) gaps.push({ before, after, isHeld: held !== 0 });
  }
  return gaps;
}

/** The ratio, such as 4, 3/2 or 1/10, that this one is but for rounding. */
function asSplitRatio(ratio: number): number | undefined {
  if (Math.abs(Math.log(ratio)) < MIN_RESTATEMENT) return undefined;
  const large = Math.max(ratio, 1 / ratio);
  const exact = SPLIT_DENOMINATORS.map((parts) => Math.round(large * parts) / parts).find(
    (candidate) => Math.abs(candidate / large - 1) < 1e-4,
  );
  return exact && (ratio > 1 ? exact : 1 / exact);
}

/** LEAN restates the entry price of a trade that was open at a split which it applied. */
function appliedSplits(gaps: Gap[], trades: Trade[]): Split[] {
  const splits: Split[] = [];
  for (const { entry, exit, isLong, mae } of trades) {
    const restated = entry.fill && entry.price ? entry.fill.price / entry.price : 1;
    if (!asSplitRatio(restated)) continue;
    const isDuring = ({ before, after }: Gap | Split) => before.time >= entry.time && after.time <= exit.time;
    const known = splits.filter(isDuring).reduce((product, { ratio }) => product * ratio, 1);
    const ratio = asSplitRatio(restated / known);
    if (!ratio) continue;
    const during = gaps.filter(isDuring);
    // A trade with no excursions is grouped from flat, and its price is an average if it was added to.
    if (mae === null && during.some(({ after }) => after.quantity > 0 === isLong)) continue;
    const distanceOf = (gap: Gap) => Math.abs(jumpOf(gap) - Math.log(ratio));
    const [nearest] = during.sort((a, b) => distanceOf(a) - distanceOf(b));
    if (nearest) splits.push({ ...nearest, ratio, status: 'applied' });
  }
  return splits;
}

function isJump(gap: Gap): boolean {
  const days = (gap.after.time - gap.before.time) / DAY;
  return gap.isHeld && Math.abs(jumpOf(gap)) > Math.max(MIN_JUMP, DAILY_REACH * Math.sqrt(days));
}

/** `followsLean` says whether the trades are LEAN's own. */
export function findSplits(fills: Fill[], trades: Trade[], followsLean: boolean): Split[] {
  const tradesOf = groupBy(trades, ({ security }) => security.id);
  const splits = [...groupBy(fills, ({ security }) => security.id)].flatMap(([id, own]) => {
    if (!looksLikeShare(own[0].security)) return [];
    const ownTrades = tradesOf.get(id) ?? [];
    const gaps = gapsOf(own);
    const applied = appliedSplits(gaps, ownTrades);
    // After a split that LEAN applied, the sum of the fills no longer says what was held.
    if (applied.length > 0) return applied;
    const lastExit = followsLean ? (ownTrades.at(-1)?.exit.time ?? 0) : 0;
    return gaps.filter(isJump).map(
      (gap): Split => ({
        ...gap,
        ratio: gap.before.price / gap.after.price,
        status: gap.after.time <= lastExit ? 'unadjusted' : 'unknown',
      }),
    );
  });
  return splits.sort((a, b) => a.after.time - b.after.time);
}

export const splitRow = ({ before, after, ratio, status }: Split): Row => ({
  symbol: after.security.ticker,
  status,
  ratio: Number(ratio.toPrecision(3)),
  time_before: isoTime(before.time),
  price_before: before.price,
  time_after: isoTime(after.time),
  price_after: after.price,
});

export function splitWarnings(splits: Split[]): Completeness {
  const about = (status: Split['status'], outcome: string) => {
    const tickers = new Set(
      splits.filter((split) => split.status === status).map(({ after }) => after.security.ticker),
    );
    const named = quote([...tickers].join(', '), 100);
    return tickers.size > 0 && notice(`The price of ${named} jumped as at a split while it was held. ${outcome}`);
  };
  return mergeWarnings(
    about('unadjusted', 'LEAN took the jump as a real move, so if it was a split, its profit and equity are wrong.'),
    about('unknown', 'Orders do not show splits, so if it was one, its profit and quantities from then on are wrong.'),
  );
}
