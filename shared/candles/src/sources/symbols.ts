import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { CandleMarket } from '@marketglass/exchange/model/candles';

export type MarketKind = 'spot' | 'futures';

export interface ListedMarket extends CandleMarket {
  /** A second spelling of the venue's own, where some of its routes take another. */
  id?: string;
  base: string;
  quote: string;
  listedAt: number | null;
}

/** What a spelling says about the market that it means. */
export interface Spelling {
  /** In upper case, without a charting platform's `EXCHANGE:` in front. */
  whole: string;
  /** The letters of the base and the quote, or of the base alone. */
  pair: string;
  kind: MarketKind | undefined;
  /** A dated future's YYMMDD. */
  expiry: string | undefined;
}

const EXCHANGE_PREFIX = /^(BITGET|BINANCE|BTSE):/;
const EXPIRY = /[-_](\d{6})(?=$|-)/;
const SPOT_MARK = /[-_ ](SPOT|SPBL)$/;
const PERPETUAL_MARK = /:[A-Z\d]+$|\.P$|[-_ .]?(PERP|PERPETUAL)(?=$|-)|[-_ ](SWAP|FUTURES|[UDC]MCBL)$|PFC$/;
const USUAL_QUOTE = 'USDT';

export const lettersOf = (text: string) => text.toUpperCase().replace(/[\s/_.-]/g, '');

export function readSpelling(symbol: string, kind?: MarketKind): Spelling {
  const whole = symbol.trim().toUpperCase().replace(EXCHANGE_PREFIX, '');
  const expiry = EXPIRY.exec(whole)?.[1];
  const undated = whole.replace(EXPIRY, '');
  // At the very start, PERP is the coin of that name.
  const isFutures = expiry !== undefined || undated.search(PERPETUAL_MARK) > 0;
  const pair = lettersOf(undated.replace(isFutures ? PERPETUAL_MARK : SPOT_MARK, ''));
  const said = isFutures ? 'futures' : SPOT_MARK.test(whole) ? 'spot' : undefined;
  if (kind && said && kind !== said) {
    throw new CodedError('invalid_input', `${quote(symbol, 40)} names a ${said} market, but market is ${kind}.`);
  }
  return { whole, pair, kind: kind ?? said, expiry };
}

/** The markets that a spelling can mean: by the venue's own symbol, else by its coins, else by its base in USDT. */
function matchMarkets<Market extends ListedMarket>(spelling: Spelling, markets: readonly Market[]): Market[] {
  const { whole, pair, expiry } = spelling;
  const ofTerm = markets.filter(({ market, symbol }) => (expiry ? symbol.includes(expiry) : market !== 'future'));
  const withCoins = (letters: string) => ofTerm.filter((market) => lettersOf(market.base + market.quote) === letters);
  const readings = [
    markets.filter((market) => market.symbol.toUpperCase() === whole || market.id === whole),
    withCoins(pair),
    ofTerm.filter((market) => lettersOf(market.symbol) === pair),
    withCoins(pair + USUAL_QUOTE),
  ];
  return readings.find((found) => found.length > 0) ?? [];
}

/** As a filter reads a spelling: a bare coin means all of its markets, whatever their quote. */
export function matchEveryMarket<Market extends ListedMarket>(
  spelling: Spelling,
  markets: readonly Market[],
): Market[] {
  const { whole, pair, kind, expiry } = spelling;
  const isOwnSymbol = markets.some(({ symbol }) => symbol.toUpperCase() === whole);
  const ofCoin = markets.filter(({ base }) => lettersOf(base) === pair);
  const isBareCoin = !isOwnSymbol && !expiry && ofCoin.length > 0;
  if (!isBareCoin) return matchMarkets(spelling, markets);
  return kind === 'futures' && whole !== pair ? ofCoin.filter(({ market }) => market === 'perpetual') : ofCoin;
}

export interface MarketLists<Market> {
  venue: string;
  spot(): Promise<readonly Market[]>;
  futures(): Promise<readonly Market[]>;
}

export function unknownMarket(venue: string, symbol: string, kind: MarketKind | undefined): CodedError {
  const advice = 'Write spot like BTC/USDT and a perpetual like BTC/USDT:USDT.';
  return new CodedError(
    'not_found',
    `${venue} lists no ${kind ? `${kind} ` : ''}market ${quote(symbol, 40)}. ${advice}`,
  );
}

/** The one market that a symbol means, spot if it could be either. Loads no list that it does not need. */
export async function findListed<Market extends ListedMarket>(
  lists: MarketLists<Market>,
  symbol: string,
  kind?: MarketKind,
): Promise<Market> {
  const spelling = readSpelling(symbol, kind);
  for (const list of spelling.kind ? [spelling.kind] : (['spot', 'futures'] as const)) {
    const [market] = matchMarkets(spelling, await lists[list]());
    if (market) return market;
  }
  throw unknownMarket(lists.venue, symbol, spelling.kind);
}
