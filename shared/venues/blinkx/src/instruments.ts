import { currentScope } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, mapListing } from '@marketglass/markets/listing';
import type { MarketKind } from '@marketglass/markets/model/market';
import type { BlinkxClient } from './client.ts';
import { type InstrumentRow, openInstruments, signedInstruments } from './instrument-list.ts';
import { type Instrument, toInstrument } from './markets.ts';
import { DEFAULT_EXCHANGE, EXCHANGES, isShareCalled, kindOf, parseSymbol, withoutSeries } from './symbols.ts';

const MAX_NAMES_SHOWN = 4;

/** Tries the address that needs no login first, and then the signed one. */
export async function readInstrumentList(client: BlinkxClient, exchange: string): Promise<Listing<InstrumentRow>> {
  const { data, asOf } = await client.read(openInstruments, { exchange }).catch((openFailure: unknown) => {
    currentScope().signal.throwIfAborted();
    return client.read(signedInstruments, { exchange }).catch((error: unknown) => {
      throw error instanceof CodedError && error.code === 'not_configured' ? openFailure : error;
    });
  });
  const warnings =
    data.unreadRows > 0 ? [`${data.unreadRows} rows of the ${exchange} instrument list could not be read.`] : [];
  return { items: data.instruments, asOf, complete: data.unreadRows === 0, warnings };
}

const compact = (text: string) => text.toUpperCase().replaceAll(' ', '');

function isNamed({ symbol, code }: InstrumentRow, name: string): boolean {
  return code === name || withoutSeries(compact(symbol)) === withoutSeries(compact(name));
}

export async function findInstrument(client: BlinkxClient, given: string, givenExchange?: string): Promise<Instrument> {
  const { name, exchange = DEFAULT_EXCHANGE } = parseSymbol(given, givenExchange);
  const { items, warnings } = await readInstrumentList(client, exchange);
  // The closest kind of match that finds anything wins.
  const candidates = [
    items.filter(({ symbol }) => symbol.toUpperCase() === name),
    items.filter((instrument) => isNamed(instrument, name)),
    items.filter(({ symbol }) => isShareCalled(symbol, name)),
  ];
  const matches = uniqueBy(candidates.find((found) => found.length > 0) ?? [], ({ token }) => token);
  if (matches.length > 1) {
    const names = matches.slice(0, MAX_NAMES_SHOWN).map(({ symbol }) => symbol);
    throw invalidInput(`${quote(name, 40)} could mean ${names.join(' or ')} on ${exchange}. Write one of those.`);
  }
  if (matches[0]) return toInstrument(matches[0]);
  const advice = 'Search with blinkx_search_instruments; name another exchange like NFO:SYMBOL.';
  throw new CodedError('not_found', [`${exchange} lists no ${quote(name, 40)}.`, ...warnings, advice].join(' '));
}

/** The instrument that has this token, which is how a request for candles names it. */
export async function findByToken(client: BlinkxClient, token: string): Promise<Instrument> {
  for (const exchange of ['NSE', 'NFO', 'BSE', 'BFO']) {
    const row = (await readInstrumentList(client, exchange)).items.find((listed) => listed.token === token);
    if (row) return toInstrument(row);
  }
  throw new CodedError('not_found', `No instrument on NSE, BSE, NFO or BFO has the token ${quote(token, 40)}.`);
}

/** Whether NSE lists a future on this share. */
export async function hasDerivatives(client: BlinkxClient, share: string): Promise<boolean> {
  const { items } = await readInstrumentList(client, 'NFO');
  return items.some(
    (row) => row.market === 'future' && row.symbol.startsWith(share) && toInstrument(row).base === share,
  );
}

export function listMarkets(client: BlinkxClient, kind?: MarketKind): Promise<Listing<Instrument>> {
  return gather(
    EXCHANGES.filter((exchange) => !kind || kindOf(exchange) === kind).map((exchange) => ({
      name: `The instruments of ${exchange}`,
      load: async () => mapListing(await readInstrumentList(client, exchange), toInstrument),
    })),
  );
}

/** The instruments that the query names exactly, and those whose symbol or name holds each of its words. */
export async function searchInstruments(client: BlinkxClient, query: string, givenExchange?: string) {
  const { name, exchange = DEFAULT_EXCHANGE } = parseSymbol(query, givenExchange);
  const listing = await readInstrumentList(client, exchange);
  const words = name.split(/\s+/);
  const items = listing.items.flatMap((row) => {
    const isExact = isNamed(row, name);
    const isMatch = isExact || words.every((word) => `${row.symbol} ${row.name}`.toUpperCase().includes(word));
    return isMatch ? [{ ...toInstrument(row), isExact }] : [];
  });
  return { ...listing, items };
}
