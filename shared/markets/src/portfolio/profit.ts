import { groupBy, uniqueBy } from '@marketglass/core/collections';
import { multiply, sum } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { DAY, isoTime } from '@marketglass/core/time';
import type { LedgerOptions } from '../capabilities.ts';
import type { Listing } from '../listing.ts';
import type { LedgerEntry, LedgerType } from '../model/ledger.ts';
import { DailyCloses } from './daily-closes.ts';
import { Inquiry, itemsOf, requireAnAnswer, shortfallOf } from './inquiry.ts';
import type { Member, Selection } from './members.ts';
import { nameSome } from './wording.ts';

interface Span {
  start: number;
  end: number;
}

/** Transfers and exchanges of coins are not profit, and what is of no known type is not assumed to be. */
const COUNTED: readonly LedgerType[] = ['realized_pnl', 'fee', 'funding', 'deposit', 'withdrawal'];

/** The entries of one account that share a type, an asset, a market and a day. */
export interface Subtotal extends Pick<LedgerEntry, 'type' | 'asset' | 'symbol' | 'amount'> {
  member: Member;
  /** Midnight UTC. */
  day: number;
  /** In the currency. Null if the asset has no close on that day. */
  value: number | null;
}

/** An account's entries in the span. Where its history is shorter than the span, the answer becomes incomplete. */
export async function readLedger(inquiry: Inquiry, member: Member, span: Span, options?: LedgerOptions) {
  const ledger = await inquiry.ask(member, 'ledger entries', (account) => account.ledger(span, options));
  if (ledger instanceof CodedError) return ledger;
  const { wholeFrom = span.start, items } = ledger;
  if (wholeFrom > span.start) inquiry.addGap(member.name, `Its history is whole only from ${isoTime(wholeFrom)}.`);
  return { ...ledger, wholeFrom, items: items.filter(({ time }) => time >= span.start && time < span.end) };
}

const dayOf = (time: number) => Math.floor(time / DAY) * DAY;

function subtotalsOf(member: Member, entries: LedgerEntry[]): Subtotal[] {
  const counted = entries.filter(({ type }) => COUNTED.includes(type));
  const groups = groupBy(counted, ({ type, asset, symbol, time }) => `${type} ${asset} ${symbol} ${dayOf(time)}`);
  return [...groups.values()]
    .map((group) => {
      const [{ type, asset, symbol, time }] = group;
      const amount = sum(group.map((entry) => entry.amount));
      return { member, type, asset, symbol, day: dayOf(time), amount, value: null };
    })
    .filter(({ amount }) => amount !== 0);
}

/** Keeps only the subtotals, so that the entries of several long ledgers are not held at once. */
async function readSubtotals(inquiry: Inquiry, member: Member, span: Span) {
  const ledger = await readLedger(inquiry, member, span, { needsOnlySums: true });
  if (ledger instanceof CodedError) return ledger;
  const otherEntries = ledger.items.filter(({ type }) => type === 'other').length;
  return { ...ledger, items: subtotalsOf(member, ledger.items), otherEntries };
}

async function addMarkets(inquiry: Inquiry, sources: Member[], closes: DailyCloses, stage?: 'prices') {
  const read = async (source: Member) => ({
    source,
    markets: await inquiry.attempt(() => source.open().markets(), stage),
  });
  const lists = await Promise.all(uniqueBy(sources, ({ venue }) => venue).map(read));
  for (const { source, markets } of lists) closes.conversions.addMarkets(source, itemsOf(markets));
  return lists;
}

/** Sets the value of each subtotal that has none yet and whose asset has a close on its day. */
async function convert(subtotals: Subtotal[], closes: DailyCloses): Promise<void> {
  const unvalued = subtotals.filter(({ value }) => value === null);
  const groups = groupBy(unvalued, ({ member, asset }) => `${member.name} ${asset}`);
  await Promise.all(
    [...groups.values()].map(async (group) => {
      const [{ member, asset }] = group;
      const rates = await closes.rates(asset, member, [...new Set(group.map(({ day }) => day))]);
      for (const subtotal of group) {
        const rate = rates.get(subtotal.day);
        subtotal.value = rate === undefined ? null : multiply(subtotal.amount, rate);
      }
    }),
  );
}

function reportUnpriced(inquiry: Inquiry, subtotals: Subtotal[]): void {
  const unpriced = subtotals.filter(({ value }) => value === null);
  for (const [member, own] of groupBy(unpriced, (subtotal) => subtotal.member)) {
    const amounts = [...groupBy(own, ({ asset, type }) => `${asset} of ${type}`)].map(
      ([name, group]) => `${sum(group.map(({ amount }) => amount))} ${name}`,
    );
    inquiry.addGap(member.name, `The totals leave out ${nameSome(amounts)}, with no price on the day.`);
  }
}

export interface Profit extends Listing<Subtotal> {
  accounts: { member: Member; failure: CodedError | undefined; complete: boolean }[];
  /** From when every ledger that answered is whole. */
  wholeFrom: number;
  /** How many entries are of type `other`, and so are in no total. */
  otherEntries: number;
  pricing: Record<string, string>;
}

/** Reads the accounts' ledgers side by side, and values them at each day's close. */
export async function readProfit(selection: Selection, span: Span, currency: string, timing: Timing): Promise<Profit> {
  const { members, others } = selection;
  const inquiry = new Inquiry(timing, members);
  const closes = new DailyCloses(currency, inquiry, { start: dayOf(span.start), end: dayOf(span.end - 1) + DAY });
  const listsRead = addMarkets(inquiry, members, closes);
  // Each ledger is valued as soon as it is read, so that the slowest finds the shared closes already fetched.
  async function readValued(member: Member) {
    const [ledger] = await Promise.all([readSubtotals(inquiry, member, span), listsRead]);
    await convert(itemsOf(ledger), closes);
    return { member, ledger };
  }
  const outcomes = await Promise.all(members.map(readValued));
  requireAnAnswer(outcomes.map(({ member, ledger }) => [member.name, ledger]));
  const ledgers = outcomes.flatMap(({ ledger }) => (ledger instanceof CodedError ? [] : [ledger]));
  const subtotals = ledgers.flatMap(({ items }) => items);
  const lists = await listsRead;
  if (subtotals.some(({ value }) => value === null) || !closes.conversions.knowsCurrency) {
    lists.push(...(await addMarkets(inquiry, others, closes, 'prices')));
    await convert(subtotals, closes);
  }
  closes.conversions.requireCurrency(lists.map(({ markets }) => markets).find((list) => list instanceof CodedError));
  for (const { source, markets } of lists) {
    const shortfall = shortfallOf(markets);
    if (shortfall) closes.conversions.noteUnread();
    const isNamed = outcomes.some(({ member, ledger }) => member === source && ledger instanceof CodedError);
    if (shortfall && !isNamed) inquiry.warn(source.name, `Its prices could not be read ${shortfall}`);
  }
  for (const member of members) closes.conversions.reportGuesses(inquiry, member);
  reportUnpriced(inquiry, subtotals);
  return {
    ...inquiry.listingOf(subtotals),
    accounts: outcomes.map(({ member, ledger }) => ({
      member,
      failure: ledger instanceof CodedError ? ledger : undefined,
      complete: inquiry.isComplete(member.name),
    })),
    wholeFrom: Math.max(...ledgers.map(({ wholeFrom }) => wholeFrom)),
    otherEntries: sum(ledgers.map(({ otherEntries }) => otherEntries)),
    pricing: closes.conversions.pricing,
  };
}
