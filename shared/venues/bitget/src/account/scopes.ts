import { uniqueBy } from '@marketglass/core/collections';
import type { Listing, Part } from '@marketglass/markets/listing';
import { gather } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { CATEGORY_NAMES, type Category, COIN_MARGINED, categoriesOf, categoryOf } from '../categories.ts';
import { matchingMarkets } from '../market/market-lists.ts';
import type { AccountMode, Session } from './session.ts';

/** One category of an account, and the symbol to ask it for, if just one is wanted there. */
export interface Scope {
  mode: AccountMode;
  category: Category;
  symbol: string | undefined;
}

interface AccountReader<Item> {
  /** The reads that cover one scope. Each name, such as "trigger orders", is put after the category's in a warning. */
  parts(scope: Scope): Part<Item>[];
  /** Items with one key are one item, and the first is kept. */
  keyOf(item: Item): string;
}

/** A coin-margined perpetual is listed as BTCUSD_CM, but a classic account's records name it BTCUSD. */
const plainSymbol = (symbol: string) => symbol.replace(/_CM$/, '');

/** Reads the categories that could hold what the filter names, and no others. */
export async function readAccount<Item extends { symbol: string }>(
  session: Session,
  filter: OrderFilter,
  { parts, keyOf }: AccountReader<Item>,
): Promise<Listing<Item>> {
  const matches = filter.symbol ? await matchingMarkets(session.publicClient, filter.symbol, filter.market) : undefined;
  const categories = matches ? [...new Set(matches.items.map(categoryOf))] : categoriesOf(filter.market);

  function partsOf(mode: AccountMode, category: Category): Part<Item>[] {
    const listedUnder = category === 'MARGIN' ? 'SPOT' : category;
    const symbols = matches?.items.filter((market) => categoryOf(market) === listedUnder).map(({ symbol }) => symbol);
    const canAskBySymbol = symbols?.length === 1 && category !== COIN_MARGINED;
    const isWanted = (item: Item) => symbols?.map(plainSymbol).includes(plainSymbol(item.symbol)) ?? true;
    return parts({ mode, category, symbol: canAskBySymbol ? symbols[0] : undefined }).map(({ name, load }) => ({
      name: `${CATEGORY_NAMES[category]} ${name}`,
      load: () => load().then((listing) => ({ ...listing, items: listing.items.filter(isWanted) })),
    }));
  }

  const listing = await session.inMode((mode) => {
    const margin: Category[] = mode === 'unified' && categories.includes('SPOT') ? ['MARGIN'] : [];
    return gather([...categories, ...margin].flatMap((category) => partsOf(mode, category)));
  });
  return {
    items: uniqueBy(listing.items.toReversed(), keyOf),
    asOf: listing.asOf,
    complete: listing.complete && (matches?.complete ?? true),
    warnings: [...(matches?.warnings ?? []), ...listing.warnings],
  };
}
