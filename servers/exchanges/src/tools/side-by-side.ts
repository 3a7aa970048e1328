import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { gather, type Listing } from '@marketglass/markets/listing';
import type { MarketName } from '@marketglass/markets/model/market';
import { Inquiry, itemsOf, requireAnAnswer, shortfallOf } from '@marketglass/markets/portfolio/inquiry';
import { indexMarkets } from '@marketglass/markets/portfolio/market-index';
import { findMembers } from '@marketglass/markets/portfolio/members';
import { nameField } from '@marketglass/toolkit/fields';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { type Sourced, symbolAsList, symbolsField } from '@marketglass/tools';
import type { Offer } from '@marketglass/venue-ccxt';
import { z } from 'zod';
import { type Exchange, findExchange, OFFER_NAMES, type Source, sourceOf } from '../public-data.ts';
import { ACCOUNT_VENUES } from '../venues.ts';

/** Each exchange's code and market list take memory. */
const MAX_EXCHANGES = 12;

export const sideBySideInput = {
  exchanges: z
    .array(nameField)
    .refine(({ length }) => length <= MAX_EXCHANGES, `Give at most ${MAX_EXCHANGES} exchanges.`)
    .optional()
    .describe("By default your accounts'"),
  symbols: symbolsField.optional(),
};

/** Accepts the `exchange` and `symbol` that the other tools take. */
export function withLists(raw: RawArguments): RawArguments {
  const { exchange, ...rest } = raw;
  return symbolAsList(exchange === undefined || 'exchanges' in rest ? raw : { ...rest, exchanges: exchange });
}

function chooseExchanges(names: string[] | undefined, offer: Offer, runtime: Runtime): Exchange[] {
  const own = () => findMembers(ACCOUNT_VENUES, runtime).map(({ venue }) => findExchange(venue.id));
  const chosen = names?.length ? names.map(findExchange) : own().filter(({ sources }) => sources.has(offer));
  if (chosen.length === 0) throw invalidInput('Name some exchanges, such as ["binance", "okx"].');
  return uniqueBy(chosen, ({ id }) => id);
}

interface Comparison<Name extends Offer, Item> {
  offer: Name;
  read(account: ReturnType<ReturnType<Source<Name>['accounts']>['get']>, symbols?: string[]): Promise<Listing<Item>>;
  marketOf(item: Item): MarketName;
}

/** A venue refuses a whole list for one symbol that it lacks. The others are then asked for one at a time. */
async function readEachListed<Item>(read: (symbols?: string[]) => Promise<Listing<Item>>, symbols?: string[]) {
  try {
    return await read(symbols);
  } catch (error) {
    if (!(error instanceof CodedError && error.code === 'not_found' && symbols && symbols.length > 1)) throw error;
    return gather(symbols.map((symbol) => ({ name: `Figures of ${symbol}`, load: () => read([symbol]) })));
  }
}

/** Asks the exchanges at once. One that fails is named in a warning; if all fail, so does the whole. */
export async function readSideBySide<Name extends Offer, Item>(
  { exchanges, symbols }: { exchanges?: string[]; symbols?: string[] },
  runtime: Runtime,
  { offer, read, marketOf }: Comparison<Name, Item>,
): Promise<Listing<Sourced<Item>>> {
  const chosen = chooseExchanges(exchanges, offer, runtime);
  const inquiry = new Inquiry(
    runtime.timing,
    chosen.map(({ id }) => ({ name: id })),
  );
  async function readOne(exchange: Exchange) {
    const open = () => sourceOf(exchange, offer).accounts(runtime).get();
    const subject = OFFER_NAMES[offer].replace('_', ' ');
    const outcome = await inquiry.list(exchange.id, subject, () =>
      readEachListed((some) => read(open(), some), symbols),
    );
    const items = itemsOf(outcome);
    const markets = items.length > 0 ? await inquiry.attempt(() => open().markets(), 'prices') : undefined;
    const shortfall = shortfallOf(markets);
    if (shortfall) inquiry.warn(exchange.id, `Its markets, which give base and quote, could not be read ${shortfall}`);
    const find = indexMarkets(itemsOf(markets));
    return {
      exchange,
      outcome,
      rows: items.map((item) => ({ source: exchange.id, item, listed: find(marketOf(item)) })),
    };
  }
  const answers = await Promise.all(chosen.map(readOne));
  requireAnAnswer(answers.map(({ exchange, outcome }) => [exchange.id, outcome]));
  return inquiry.listingOf(answers.flatMap(({ rows }) => rows));
}
