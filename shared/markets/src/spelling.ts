import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { MarketKind } from './model/market.ts';

/** What a spelling says about the market that it means. */
export interface Spelling {
  /** In upper case, without a charting platform's `EXCHANGE:` in front. */
  whole: string;
  /** The base and the quote with whatever separates them, or the base alone. */
  pair: string;
  kind: MarketKind | undefined;
  /** The type of market, where the spelling itself states it. */
  market: 'spot' | 'perpetual' | 'future' | undefined;
  /** A dated future's YYMMDD. */
  expiry: string | undefined;
  /** The coin that the contract settles in, or `SETTLES_IN_BASE`. */
  settle: string | undefined;
  /** Whether a base with no quote would leave the market in doubt. */
  needsQuote: boolean;
}

/** Stands for the contract's own base coin. It is in lower case, so no spelling can hold it. */
export const SETTLES_IN_BASE = 'base';

/** Before any other name, a colon is read as the start of a settle coin, which no listed market will match. */
const EXCHANGE_PREFIX = /^(BINANCE|BITGET|BTSE|BYBIT|COINBASE|KRAKEN|KUCOIN|MEXC|OKX):/;

/** The product lines of Bitget's first API. */
const SETTLE_BY_SUFFIX: Record<string, string> = { UMCBL: 'USDT', CMCBL: 'USDC', DMCBL: SETTLES_IN_BASE };

interface Ending {
  pattern: RegExp;
  /** An expiry makes any of them a dated future. */
  market: 'spot' | 'perpetual';
  needsQuote?: boolean;
}

/** Only the first ending that fits is taken off, so a spelling with two that disagree matches no market. */
const ENDINGS: Ending[] = [
  // BTC/USDT:USDT and BTC/USDT:USDT-260925. The quote is needed because BTC:USDT is a spot pair on Bitfinex.
  { pattern: /:(?<settle>[A-Z\d]+)([-_](?<expiry>\d{6}))?$/, market: 'perpetual', needsQuote: true },
  { pattern: /_(?<suffix>[UCD]MCBL)(_(?<expiry>\d{6}))?$/, market: 'perpetual' },
  { pattern: /[-_](?<expiry>\d{6})(?<quoteCoin>-[A-Z]+)?$/, market: 'perpetual' },
  { pattern: /([-_ .]PERP(ETUAL)?|PFC)(?<quoteCoin>-[A-Z]+)?$/, market: 'perpetual' },
  { pattern: /(\.P|[-_ ](SWAP|FUTURES))$/, market: 'perpetual' },
  // BTCUSDTPERP. The quote is needed because BTCPERP is the USDC contract on Bitget and Bybit.
  { pattern: /PERP(ETUAL)?$/, market: 'perpetual', needsQuote: true },
  { pattern: /[-_ ](SPOT|SPBL)$/, market: 'spot' },
];

function withoutPrefix(venue: string, symbol: string): string {
  const text = symbol.trim().toUpperCase();
  const ownPrefix = `${venue.toUpperCase()}:`;
  if (text.startsWith(ownPrefix)) return text.slice(ownPrefix.length);
  const exchange = EXCHANGE_PREFIX.exec(text)?.[1];
  if (!exchange) return text;
  throw invalidInput(`${quote(symbol, 40)} names a market on ${exchange}. Leave out the prefix to read ${venue}'s.`);
}

export function readSpelling(venue: string, symbol: string, kind?: MarketKind): Spelling {
  const whole = withoutPrefix(venue, symbol);
  // At the very start, PERP is the coin of that name.
  const ending = ENDINGS.find(({ pattern }) => whole.search(pattern) > 0);
  const found = ending?.pattern.exec(whole);
  const { settle, suffix = '', expiry, quoteCoin = '' } = found?.groups ?? {};
  const market = expiry ? 'future' : ending?.market;
  const stated = market && (market === 'spot' ? 'spot' : 'futures');
  if (kind && stated && kind !== stated) {
    throw invalidInput(`${quote(symbol, 40)} names a ${stated} market, but market is ${kind}.`);
  }
  return {
    whole,
    pair: whole.slice(0, found?.index) + quoteCoin,
    kind: kind ?? stated,
    market,
    expiry,
    settle: settle ?? SETTLE_BY_SUFFIX[suffix],
    needsQuote: ending?.needsQuote ?? false,
  };
}
