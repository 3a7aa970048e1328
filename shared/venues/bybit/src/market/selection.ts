import { groupBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import type { Listing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { readSpelling } from '@marketglass/markets/spelling';
import { matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import { type Category, categoriesOf } from '../categories.ts';
import type { Session } from '../session.ts';
import { type BybitMarket, listMarkets, readMarkets } from './markets.ts';

/** The markets that a call asks about. */
export class Selection {
  readonly categories: Category[];
  readonly #named: Map<Category, BybitMarket[]> | undefined;
  readonly #gaps: string[];

  /** Without `named`, it holds every market of the categories. `gaps` says which market lists could not be searched. */
  constructor(categories: Category[], named?: BybitMarket[], gaps: string[] = []) {
    this.#named = named && groupBy(named, ({ category }) => category);
    this.categories = categories.filter((category) => this.#named?.has(category) ?? true);
    this.#gaps = gaps;
  }

  has(category: Category, symbol: string): boolean {
    const named = this.#named?.get(category);
    return named ? named.some((listed) => listed.symbol === symbol) : this.categories.includes(category);
  }

  /** The symbol to send, where only one market of the category is wanted. */
  onlySymbol(category: Category): string | undefined {
    const named = this.#named?.get(category);
    return named?.length === 1 ? named[0]?.symbol : undefined;
  }

  /** Option tickers and fills are read one underlying coin at a time. */
  async optionCoins(session: Session): Promise<string[]> {
    const options = this.#named?.get('option') ?? (await readMarkets(session, 'option')).items;
    return [...new Set(options.map(({ base }) => base))];
  }

  withGaps<Item>(listing: Listing<Item>): Listing<Item> {
    if (this.#gaps.length === 0) return listing;
    return { ...listing, complete: false, warnings: [...listing.warnings, ...this.#gaps] };
  }
}

export async function select(session: Session, { symbol, market }: OrderFilter): Promise<Selection> {
  if (!symbol) return new Selection(categoriesOf(market));
  const spelling = readSpelling('Bybit', symbol, market);
  const { items, complete, warnings } = await listMarkets(session, spelling.kind);
  const named = matchEveryMarket(spelling, items);
  if (named.length > 0) return new Selection(categoriesOf(spelling.kind), named, warnings);
  throw complete ? unknownMarket('Bybit', symbol, spelling.kind) : new CodedError('bad_reply', warnings.join(' '));
}
