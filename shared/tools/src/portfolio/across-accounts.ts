import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import type { Listing } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import { Inquiry, itemsOf, requireAnAnswer } from '@marketglass/markets/portfolio/inquiry';
import { indexMarkets } from '@marketglass/markets/portfolio/market-index';
import type { Member, Selection } from '@marketglass/markets/portfolio/members';
import type { Row } from '@marketglass/toolkit/table';
import type { ListingLayout } from '../listing.ts';

/** A row of one account, with its market where it has one. */
export interface Owned<Item> {
  account: string;
  item: Item;
  listed: Market | undefined;
}

interface AccountList<Item> {
  read(inquiry: Inquiry, member: Member): Promise<Listing<Item> | CodedError>;
  /** Left out for rows that are about no market. */
  marketOf?(item: Item): { symbol: string | null; market: string | null };
}

async function withMarkets<Item>(inquiry: Inquiry, member: Member, items: Item[], { marketOf }: AccountList<Item>) {
  const needsMarkets = marketOf && items.some((item) => marketOf(item).symbol !== null);
  const markets = needsMarkets ? await inquiry.attempt(() => member.open().markets(), 'prices') : undefined;
  if (markets instanceof CodedError) inquiry.warn(member.name, `base and quote are not known: ${markets.message}`);
  const find = indexMarkets(itemsOf(markets));
  return items.map((item): Owned<Item> => {
    const { symbol = null, market = null } = marketOf?.(item) ?? {};
    return { account: member.name, item, listed: symbol === null ? undefined : find({ symbol, market }) };
  });
}

/** Asks the accounts side by side. One that fails is named in a warning; if all fail, so does the whole. */
export async function listAcross<Item>(
  { members }: Selection,
  timing: Timing,
  list: AccountList<Item>,
): Promise<Listing<Owned<Item>>> {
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

/** Puts `account` first, and `base` and `quote` after `symbol`. */
export function ownedRow(account: string, row: Row, listed: Market | undefined): Row {
  const cells = Object.entries(row);
  const split = cells.findIndex(([name]) => name === 'symbol') + 1;
  const coins = split > 0 ? Object.entries({ base: listed?.base, quote: listed?.quote }) : [];
  return { account, ...Object.fromEntries([...cells.slice(0, split), ...coins, ...cells.slice(split)]) };
}

/** One venue's layout, for the rows of several accounts. */
export function ownedLayout<Item>(layout: ListingLayout<Item>): ListingLayout<Owned<Item>> {
  return {
    toRow: ({ account, item, listed }) => ownedRow(account, layout.toRow(item), listed),
    positionOf({ account, item }) {
      const [rank, id] = layout.positionOf(item);
      return [rank, `${account} ${id}`];
    },
  };
}
