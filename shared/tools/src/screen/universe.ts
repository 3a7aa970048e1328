import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { CandleSource, Markets, Tickers } from '@marketglass/markets/capabilities';
import type { Listing } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import type { Ticker } from '@marketglass/markets/model/market-data';
import { DEFAULT_TOP, type ScreenRequest } from './arguments.ts';
import { aboutMarkets } from './report.ts';
import { findEach, type Skip } from './survey.ts';

export type Screenable = CandleSource & Markets & Tickers;

/** The markets to screen, in order. */
export interface Universe extends Listing<Market | Skip> {
  quote?: string;
  /** Each symbol's 24-hour turnover in the quote, where markets were picked by it. */
  turnovers?: ReadonlyMap<string, number | undefined>;
}

const MAX_QUOTES_NAMED = 10;

function turnoverOf({ quoteVolume, volume, last }: Ticker): number | undefined {
  return quoteVolume ?? (typeof volume === 'number' && last !== null ? volume * last : undefined);
}

/** The quotes, from the one with the most markets down. */
function quotesOf(markets: readonly Market[]): string[] {
  const counts = new Map<string, number>();
  for (const market of markets) counts.set(market.quote, (counts.get(market.quote) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([coin]) => coin);
}

function chooseQuote(listing: Listing<Market>, kind: string, given: string | undefined): string {
  const { items, complete, warnings, failure } = listing;
  const defeated = (problem: string) => new CodedError(failure?.code ?? 'bad_reply', [problem, ...warnings].join(' '));
  // Venues list contracts by their settlement coin, so a list that failed may hold all of the commonest quote's.
  if (failure && given === undefined) {
    throw defeated('Not every market could be listed, so the commonest quote is unknown. Try again, or give quote.');
  }
  const quotes = quotesOf(items);
  const chosen = given === undefined ? quotes[0] : quotes.find((coin) => coin.toUpperCase() === given.toUpperCase());
  if (chosen) return chosen;
  if (!complete) throw defeated('The markets could not be listed.');
  if (quotes.length === 0) throw new CodedError('not_found', `This exchange lists no ${kind} market.`);
  const listed = quotes.slice(0, MAX_QUOTES_NAMED).join(', ');
  throw new CodedError('not_found', `No ${kind} market is quoted in ${quote(given ?? '', 40)}. Try ${listed}.`);
}

/** Turnovers compare only within one quote. Dated futures and options are left to `symbols`. */
async function topByTurnover(account: Screenable, request: ScreenRequest): Promise<Universe> {
  const { market: kind = 'spot', top = DEFAULT_TOP } = request;
  const word = kind === 'spot' ? 'spot' : 'perpetual';
  const [listing, tickers] = await Promise.all([account.markets(kind), account.tickers({ market: kind })]);
  const turnovers = new Map(
    tickers.items.filter(({ market }) => market === word).map((ticker) => [ticker.symbol, turnoverOf(ticker)]),
  );
  const open = listing.items.filter(
    ({ market, symbol, isTrading }) => market === word && (isTrading !== false || turnovers.get(symbol)),
  );
  const coin = chooseQuote({ ...listing, items: open }, word, request.quote);
  const rank = ({ symbol }: Market) => turnovers.get(symbol) ?? -1;
  const ranked = open.filter((market) => market.quote === coin).sort((a, b) => rank(b) - rank(a));
  const symbolsOf = (markets: Market[]) => markets.map(({ symbol }) => symbol);
  const unranked = symbolsOf(ranked.slice(top).filter((market) => rank(market) < 0));
  return {
    items: await findEach(account.candles, symbolsOf(ranked.slice(0, top)), kind),
    quote: coin,
    turnovers,
    asOf: tickers.asOf,
    complete: listing.complete && tickers.complete && unranked.length === 0,
    warnings: [
      // A venue's tickers may repeat what its market list lacks.
      ...new Set([...listing.warnings, ...tickers.warnings]),
      ...(listing.complete ? [] : [`The ${word} markets that could not be listed are left out of the top ${top}.`]),
      ...aboutMarkets('Left out, with no turnover to be ranked by', unranked),
    ],
  };
}

export async function universeOf(account: Screenable, request: ScreenRequest): Promise<Universe> {
  const { symbols, market } = request;
  if (!symbols) return topByTurnover(account, request);
  if (request.top !== undefined || request.quote !== undefined) {
    throw invalidInput('Give symbols, or top and quote, but not both.');
  }
  return { items: await findEach(account.candles, symbols, market), asOf: Infinity, complete: true, warnings: [] };
}
