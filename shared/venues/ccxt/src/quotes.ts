import { expectedFailure } from '@marketglass/core/call-scope';
import { groupBy } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { gather, type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import { KEEP } from '@marketglass/store/cache';
import type { Exchange } from './ccxt.ts';
import type { CcxtMarket } from './markets.ts';
import type { Session } from './session.ts';

/** Up to this many markets, a request for each is lighter than one for all. */
const MAX_PREFERRED_SINGLES = 3;
/** The cap where an exchange has no request for many markets. */
const MAX_SINGLES = 20;
const MAX_NAMES_SHOWN = 5;
/** Some exchanges put the symbols in the URL, which must stay within the usual 8 kB. */
const MAX_NAMED_SPOT_MARKETS = 100;

/** A kind of current figure that ccxt reads for one market or for many, such as tickers. */
export interface QuoteReader<Row, Item> {
  /** A plural, such as "tickers". */
  what: string;
  /** The names of the two methods in ccxt's `has`. */
  methods: { one: string; many: string };
  fetchOne(exchange: Exchange, symbol: string): Promise<Row>;
  fetchMany(exchange: Exchange, symbols: string[] | undefined): Promise<Record<string, Row>>;
  /** Undefined when the row lacks the figure. */
  convert(row: Row, market: CcxtMarket, asOf: number): Item | undefined;
}

type Row = { symbol?: string | undefined };

/** ccxt reads one line of products in one call. */
const productOf = ({ market, isInverse, settle }: CcxtMarket) =>
  `${isInverse ? 'inverse' : (settle ?? '')} ${market}`.trim();

async function fetchRows<Sent extends Row>(
  exchange: Exchange,
  reader: QuoteReader<Sent, unknown>,
  markets: CcxtMarket[],
  isSingle: boolean,
) {
  const symbols = markets.map(({ unified }) => unified);
  const [symbol = ''] = symbols;
  if (!isSingle) {
    const isLongSpotList = markets[0]?.market === 'spot' && symbols.length > MAX_NAMED_SPOT_MARKETS;
    return reader.fetchMany(exchange, isLongSpotList ? undefined : symbols);
  }
  const row = await reader.fetchOne(exchange, symbol);
  const isOfAnother = row.symbol !== undefined && row.symbol !== symbol && exchange.markets?.[row.symbol];
  return isOfAnother ? {} : { [symbol]: row };
}

async function readGroup<Sent extends Row, Item>(
  session: Session,
  reader: QuoteReader<Sent, Item>,
  markets: CcxtMarket[],
  isSingle: boolean,
): Promise<Listing<Item>> {
  const { data, asOf } = await session.run((exchange) => fetchRows(exchange, reader, markets, isSingle));
  const converted = markets.map((market) => {
    const row = data[market.unified];
    return row && reader.convert(row, market, asOf);
  });
  const items = converted.filter((item) => item !== undefined);
  const missing = markets.filter((_, index) => converted[index] === undefined).map(({ symbol }) => symbol);
  const more = missing.length > MAX_NAMES_SHOWN ? ` and ${missing.length - MAX_NAMES_SHOWN} more` : '';
  const problem = `sent no ${reader.what} for ${missing.slice(0, MAX_NAMES_SHOWN).join(', ')}${more}`;
  if (items.length === 0) throw session.badReply(problem);
  const listing = wholeListing(items, asOf);
  return missing.length > 0 ? withGap(listing, `${session.name} ${problem}.`) : listing;
}

/** One row for each of `markets`, in as few requests as the exchange allows. Markets with none are named. */
export async function readQuotes<Sent extends Row, Item>(
  session: Session,
  reader: QuoteReader<Sent, Item>,
  markets: CcxtMarket[],
): Promise<Listing<Item>> {
  const { has } = await session.exchange();
  const { what, methods } = reader;
  const isSingle = !has[methods.many] || (has[methods.one] === true && markets.length <= MAX_PREFERRED_SINGLES);
  if (isSingle && markets.length > MAX_SINGLES) {
    throw invalidInput(`${session.name} gives ${what} one market at a time. Name at most ${MAX_SINGLES} symbols.`);
  }
  const readBy = (oneAtATime: boolean) =>
    gather(
      [...groupBy(markets, oneAtATime ? ({ unified }) => unified : productOf)].map(([name, group]) => ({
        name: `${session.name}'s ${name} ${what}`,
        load: () =>
          session.cached(`${what} ${group.map(({ unified }) => unified)}`, KEEP.live, () =>
            readGroup(session, reader, group, oneAtATime),
          ),
      })),
    );
  if (isSingle) return readBy(true);
  // Some exchanges refuse a list of markets that do not all have one base coin.
  return readBy(false).catch((error: unknown) => {
    const failure = expectedFailure(error);
    if (failure.code !== 'invalid_input' || !has[methods.one] || markets.length > MAX_SINGLES) throw failure;
    return readBy(true);
  });
}
