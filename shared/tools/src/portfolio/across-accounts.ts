import type { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import type { Listing } from '@marketglass/markets/listing';
import { Inquiry, itemsOf, requireAnAnswer, shortfallOf } from '@marketglass/markets/portfolio/inquiry';
import { indexMarkets } from '@marketglass/markets/portfolio/market-index';
import type { Member, Selection } from '@marketglass/markets/portfolio/members';
import type { Sourced } from '../sourced.ts';

interface AccountList<Item> {
  read(inquiry: Inquiry, member: Member): Promise<Listing<Item> | CodedError>;
  /** Left out for rows that are about no market. */
  marketOf?(item: Item): { symbol: string | null; market: string | null };
}

async function withMarkets<Item>(inquiry: Inquiry, member: Member, items: Item[], { marketOf }: AccountList<Item>) {
  const needsMarkets = marketOf && items.some((item) => marketOf(item).symbol !== null);
  const markets = needsMarkets ? await inquiry.attempt(() => member.open().markets(), 'prices') : undefined;
  const shortfall = shortfallOf(markets);
  if (shortfall) inquiry.warn(member.name, `Its markets, which give base and quote, could not be read ${shortfall}`);
  const find = indexMarkets(itemsOf(markets));
  return items.map((item): Sourced<Item> => {
    const { symbol = null, market = null } = marketOf?.(item) ?? {};
    return { source: member.name, item, listed: symbol === null ? undefined : find({ symbol, market }) };
  });
}

/** Asks the accounts side by side. One that fails is named in a warning; if all fail, so does the whole. */
export async function listAcross<Item>(
  { members }: Selection,
  timing: Timing,
  list: AccountList<Item>,
): Promise<Listing<Sourced<Item>>> {
  const inquiry = new Inquiry(timing, members);
  const answers = await Promise.all(
    members.map(async (member) => {
      const outcome = await list.read(inquiry, member);
      return { member, outcome, rows: await withMarkets(inquiry, member, itemsOf(outcome), list) };
    }),
  );
  requireAnAnswer(answers.map(({ member, outcome }) => [member.name, outcome]));
  return inquiry.listingOf(answers.flatMap(({ rows }) => rows));
}
