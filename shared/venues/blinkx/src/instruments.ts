import { currentScope } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Listing } from '@marketglass/markets/listing';
import type { BlinkX } from './blinkx.ts';
import { type Instrument, openInstruments, signedInstruments } from './instrument-list.ts';

export const EXCHANGES = ['NSE', 'BSE', 'NFO', 'BFO', 'CDS', 'MCX'] as const;

/** The stream's names for two exchanges; that they are the same ones is unconfirmed. */
const ON_STREAM = new Map([
  ['CDS', 'NCD'],
  ['MCX', 'MFO'],
]);
const CHART_SUFFIXES = new Map([
  ['NS', 'NSE'],
  ['BO', 'BSE'],
]);

/** NSE's series for shares besides -EQ. The rest are bonds, warrants and rights, which a bare name never means. */
const OTHER_SHARE_SERIES = /-(BE|BZ|SM|ST|SZ)$/;
const MAX_NAMES_SHOWN = 4;

/** The key of `LTP_STORE` and of the stream. */
export const PRICE_KEY = /^-?\d{1,12}_(NSE|BSE|NFO|BFO|NCD|MFO)$/;
export const priceKey = (code: string, exchange: string) => `${code}_${ON_STREAM.get(exchange) ?? exchange}`;

export const USUAL_EXCHANGE = 'NSE';
export const isScripCode = (name: string) => /^-?\d+$/.test(name);

export const withoutSeries = (symbol: string) => symbol.replace(/-EQ$/, '');

export interface Spelling {
  name: string;
  /** Undefined where none was named. */
  exchange: string | undefined;
}

function exchangeCalled(said: string): string {
  const exchange = EXCHANGES.find((known) => [known, ON_STREAM.get(known)].includes(CHART_SUFFIXES.get(said) ?? said));
  if (exchange) return exchange;
  throw invalidInput(`${quote(said, 20)} is not an exchange. Use one of ${EXCHANGES.join(', ')}.`);
}

/** From `NSE:INFY`, `1594_NSE`, `INFY.NS`, or a bare symbol or code. An exchange given beside it must agree. */
export function readSpelling(given: string, givenExchange?: string): Spelling {
  const text = given.trim().toUpperCase();
  const { name = text, said = givenExchange } =
    (
      /^(?<said>[A-Z]{3}): ?(?<name>.+)$/.exec(text) ??
      /^(?<name>.+)(?:_|\.)(?<said>NSE?|BSE|BO|[NBM]FO|NCD|CDS|MCX)$/.exec(text)
    )?.groups ?? {};
  const exchange = said && exchangeCalled(said);
  if (givenExchange && exchange !== exchangeCalled(givenExchange)) {
    throw invalidInput(`${quote(given, 40)} is on ${exchange}, but exchange is ${givenExchange}. Make them agree.`);
  }
  return { name, exchange };
}

export async function listInstruments(venue: BlinkX, exchange: string): Promise<Listing<Instrument>> {
  const { data, asOf } = await venue.read(openInstruments, { exchange }).catch((openFailure: unknown) => {
    currentScope().signal.throwIfAborted();
    return venue.read(signedInstruments, { exchange }).catch((error: unknown) => {
      throw error instanceof CodedError && error.code === 'not_configured' ? openFailure : error;
    });
  });
  const warnings = data.unread > 0 ? [`${data.unread} rows of the ${exchange} instrument list could not be read.`] : [];
  return { items: data.instruments, asOf, complete: data.unread === 0, warnings };
}

const compact = (text: string) => text.toUpperCase().replaceAll(' ', '');

export function isNamed({ symbol, code }: Instrument, name: string): boolean {
  return code === name || withoutSeries(compact(symbol)) === withoutSeries(compact(name));
}

/** Whether `symbol` is the share `name`, in a series other than -EQ or in none. */
export const isShareCalled = (symbol: string, name: string) => symbol.replace(OTHER_SHARE_SERIES, '') === name;

export async function findInstrument(venue: BlinkX, given: string, givenExchange?: string): Promise<Instrument> {
  const { name, exchange = USUAL_EXCHANGE } = readSpelling(given, givenExchange);
  const { items, warnings } = await listInstruments(venue, exchange);
  const readings = [
    items.filter(({ symbol }) => symbol.toUpperCase() === name),
    items.filter((instrument) => isNamed(instrument, name)),
    items.filter(({ symbol }) => isShareCalled(symbol, name)),
  ];
  const matches = uniqueBy(readings.find((found) => found.length > 0) ?? [], ({ token }) => token);
  if (matches.length > 1) {
    const names = matches.slice(0, MAX_NAMES_SHOWN).map(({ symbol }) => symbol);
    throw invalidInput(`${quote(name, 40)} could mean ${names.join(' or ')} on ${exchange}. Write one of those.`);
  }
  if (matches[0]) return matches[0];
  const advice = 'Search with blinkx_search_instruments; name another exchange like NFO:SYMBOL.';
  throw new CodedError('not_found', [`${exchange} lists no ${quote(name, 40)}.`, ...warnings, advice].join(' '));
}
