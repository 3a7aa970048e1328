import { MAX_SYMBOLS } from '@marketglass/backtest/rules/config';
import type { CandleReading } from '@marketglass/candles/read';
import type { CandleSeries } from '@marketglass/candles/series';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { clip } from '@marketglass/toolkit/table';

export type NamedSeries = CandleSeries & { symbol: string };

export const UNNAMED = 'supplied';
/** What Yahoo, Stooq and brokers put after a ticker to say where it is listed. Other endings, as in BRK.B, are part of it. */
const LISTING = /(?:[.:_ ](US|UK|NS|NSE|BO|BSE|TO|DE|PA|AS|MI|SW|HK|AX|SA|JP|KS|SS|SZ)|\.([LT]))$/;
const LISTING_ALIASES: Record<string, string> = { NS: 'NSE', BO: 'BSE', L: 'UK', T: 'JP' };
/** A file seldom says whether its pair is spot or perpetual, so these marks are not compared. */
const KIND_MARK = /(?<=.)(?:\.P|[-_ .]?PERP(?:ETUAL)?|[-_ ](?:SWAP|SPOT|SPBL|[UDC]MCBL|EQ)|=X)$/;
const DOLLARS = ['USD', 'USDT', 'USDC'];
/** As the OCC, India's exchanges and Deribit write them. */
const OPTION = /\d{6}[CP]\d{8}$|\d ?(?:CE|PE)$|\d[-_ ](?:[CP]|CALL|PUT)$|\d[CP]\d+$/i;

export const namesOption = (symbol: string) => OPTION.test(symbol.slice(-40));

const lettersOf = (text: string) => text.replace(/[\s/_.^-]/g, '').replace(/^XBT/, 'BTC');

export const namesStablecoinPair = (symbol: string) => /.USD[TC]/.test(lettersOf(symbol.slice(0, 200).toUpperCase()));

function readSymbol(symbol: string): { letters: string; exchange?: string; listing?: string } {
  const whole = symbol.trim().toUpperCase().slice(0, 200);
  const [suffix = '', long, short] = LISTING.exec(whole) ?? [];
  const listing = long ?? short;
  const parts = whole.slice(0, whole.length - suffix.length).split(':');
  // After a colon comes the coin that a perpetual settles in, which is one of its pair's.
  const [pair = '', settle] = parts.slice(-2).map(lettersOf);
  if (settle && (pair.startsWith(settle) || pair.endsWith(settle))) parts.pop();
  const exchange = parts.length > 1 ? parts.shift() : undefined;
  return {
    letters: lettersOf(parts.join(':').replace(KIND_MARK, '')),
    exchange,
    listing: listing && (LISTING_ALIASES[listing] ?? listing),
  };
}

/** Whether two spellings can mean one market, as BTCUSDT, BINANCE:BTCUSDT, BTC/USDT:USDT and BTC do. */
function isSameSymbol(first: string, second: string): boolean {
  const a = readSymbol(first);
  const b = readSymbol(second);
  const agree = (one?: string, other?: string) => !one || !other || one === other;
  const isPairOf = (pair: string, coin: string) => DOLLARS.some((dollar) => pair === coin + dollar);
  const lettersAgree = a.letters === b.letters || isPairOf(a.letters, b.letters) || isPairOf(b.letters, a.letters);
  return lettersAgree && agree(a.exchange, b.exchange) && agree(a.listing, b.listing);
}

/** Picks symbols out of a file of a whole exchange. With no names, it takes them all. */
export function wantedSymbols(names: string[]): CandleReading['wanted'] {
  return names.length === 0
    ? undefined
    : { names, includes: (symbol) => names.some((name) => isSameSymbol(symbol.normalize('NFKC'), name)) };
}

function findSeries(all: CandleSeries[], symbol: string): CandleSeries | undefined {
  const tests = [
    (name: string) => name === symbol,
    (name: string) => lettersOf(name.toUpperCase()) === lettersOf(symbol.toUpperCase()),
    (name: string) => readSymbol(name).letters === readSymbol(symbol).letters && isSameSymbol(name, symbol),
    (name: string) => isSameSymbol(name, symbol),
  ];
  for (const test of tests) {
    const [found, rival] = all.filter((series) => series.symbol !== undefined && test(series.symbol));
    if (found && rival) {
      const both = `${quote(found.symbol, 40)} or ${quote(rival.symbol, 40)}`;
      throw invalidInput(`${quote(symbol, 40)} could mean ${both} in the data. Write it as the data does.`);
    }
    if (found) return found;
  }
  return undefined;
}

/** The series that `symbols` names, or all of them. One market's prices never go under another's name. */
export function chooseSeries(
  all: CandleSeries[],
  wanted: string[],
  argument = 'strategy_config.symbols',
): NamedSeries[] {
  const names = all.map(({ symbol }) => clip(symbol ?? UNNAMED, 60));
  if (wanted.length === 0) {
    if (all.length <= MAX_SYMBOLS) return all.map((series, at) => ({ ...series, symbol: names[at] ?? UNNAMED }));
    const sizes = `The data has ${all.length} symbols, and a run takes at most ${MAX_SYMBOLS}`;
    throw new CodedError('limit_exceeded', `${sizes}. Choose some in ${argument}.`);
  }
  const only = all.length === 1 && wanted.length === 1 ? all[0] : undefined;
  const taken = new Set<CandleSeries>();
  return wanted.map((symbol) => {
    const series = only && only.symbol === undefined ? only : findSeries(all, symbol);
    // A coin's id, such as bitcoin, cannot be compared with a ticker, so the result keeps the id.
    if (!series && only?.isCoinId) return { ...only, symbol: names[0] ?? UNNAMED };
    if (!series && only) {
      const advice = `Supply the right candles, or leave ${argument} out to run on these.`;
      throw invalidInput(`The data names ${quote(only.symbol, 40)}, not ${quote(symbol, 40)}. ${advice}`);
    }
    if (!series) throw invalidInput(`The data has no candles for ${quote(symbol, 40)}. ${suggest(symbol, names)}`);
    if (taken.has(series)) throw invalidInput(`${quote(symbol, 40)} is in symbols twice. Keep one.`);
    taken.add(series);
    return { ...series, symbol };
  });
}

/** The series of a symbol that a script asks for. A series with no name is the chart's, and stands for no other. */
export function otherSeries(all: CandleSeries[], chartSymbol: string, symbol: string): CandleSeries {
  const named = all.map((series) => ({ ...series, symbol: series.symbol ?? chartSymbol }));
  const found = findSeries(named, symbol);
  if (found) return found;
  const advice = 'Supply them beside the others, with a symbol column, or fetch both from an exchange.';
  throw invalidInput(`The data has no candles for ${quote(symbol, 40)}. ${advice}`);
}
