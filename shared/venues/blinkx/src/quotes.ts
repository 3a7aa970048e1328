import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply, subtract } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { isoOrNull } from '@marketglass/core/time';
import { gather, type Listing, wholeListing } from '@marketglass/markets/listing';
import type { Ticker } from '@marketglass/markets/model/market-data';
import type { Order } from '@marketglass/markets/model/order';
import { listingOf } from '@marketglass/markets/row-listing';
import type { BlinkxClient } from './client.ts';
import { endpoints } from './endpoints.ts';
import { findInstrument } from './instruments.ts';
import type { Instrument } from './markets.ts';
import { withoutSeries } from './symbols.ts';

type Named = { exchange: string; symbol: string };

/** Whether quotes want the series suffix is unconfirmed, so both spellings are asked for. */
function spellingsOf({ exchange, symbol }: Named): string[] {
  return [...new Set([symbol, withoutSeries(symbol)])].map((name) => `${exchange}:${name}`);
}

function entryOf<Entry>(reply: Record<string, Entry>, instrument: Named): Entry | undefined {
  return spellingsOf(instrument)
    .map((name) => reply[name])
    .find(Boolean);
}

async function fetchQuotes(client: BlinkxClient, instruments: Named[]) {
  const answer = await client.read(endpoints.quotes, { i: instruments.flatMap(spellingsOf) });
  const { items, ...listing } = listingOf(answer, 'BlinkX', 'quotes');
  return { ...listing, bySymbol: Object.fromEntries(items.map((row) => [row.symbol, row.quote])) };
}

/** The prices in the order of `instruments`, with undefined for each one that the venue left out. */
export async function readLastPrices(client: BlinkxClient, instruments: Instrument[]) {
  const { data } = await client.read(endpoints.lastPrices, { i: instruments.flatMap(spellingsOf) });
  return instruments.map((instrument) => entryOf(data, instrument)?.last_price);
}

/** The last price of each order's instrument, on the order's own exchange. */
export async function readOrderPrices(client: BlinkxClient, orders: Order[]): Promise<Listing<number | null>> {
  const named = orders.map(({ symbol, extra }) => ({ symbol, exchange: String(extra?.exchange) }));
  const { bySymbol, ...sent } = await fetchQuotes(
    client,
    uniqueBy(named, ({ exchange, symbol }) => `${exchange} ${symbol}`),
  );
  return { ...sent, items: named.map((instrument) => entryOf(bySymbol, instrument)?.last_price ?? null) };
}

/** The last trade, or undefined if the venue does not give its time. For an index, the time is that of its last value. */
export async function readLastTrade(client: BlinkxClient, instrument: Instrument) {
  const { bySymbol } = await fetchQuotes(client, [instrument]);
  const entry = entryOf(bySymbol, instrument);
  const time = entry?.last_trade_time ?? entry?.timestamp;
  return entry?.last_price && time ? { price: entry.last_price, time } : undefined;
}

export async function readQuotes(client: BlinkxClient, symbols: readonly string[]): Promise<Listing<Ticker>> {
  const found = await gather(
    symbols.map((symbol) => ({
      name: `Prices of ${quote(symbol, 40)}`,
      load: async () => wholeListing([await findInstrument(client, symbol)], Date.now()),
    })),
  );
  const instruments = uniqueBy(found.items, ({ exchange, token }) => `${exchange} ${token}`);
  const { bySymbol, ...sent } = await fetchQuotes(client, instruments);
  const items = instruments.flatMap((instrument): Ticker[] => {
    const entry = entryOf(bySymbol, instrument);
    if (!entry) return [];
    const { last_price: last, ohlc, depth } = entry;
    const changePct = last && ohlc.close && divide(multiply(subtract(last, ohlc.close), 100), ohlc.close);
    const prices = { last, bid: depth?.buy[0]?.price, ask: depth?.sell[0]?.price, high: ohlc.high, low: ohlc.low };
    const extra = {
      exchange: instrument.exchange,
      open: ohlc.open,
      previous_close: ohlc.close,
      lower_circuit: entry.lower_circuit_limit,
      upper_circuit: entry.upper_circuit_limit,
      time: isoOrNull(entry.timestamp),
    };
    const { symbol, market } = instrument;
    return [{ symbol, market, ...prices, changePct, volume: entry.volume, openInterest: entry.oi, extra }];
  });
  const missing = instruments.filter((instrument) => !entryOf(bySymbol, instrument)).map(({ symbol }) => symbol);
  const warnings = [...found.warnings, ...sent.warnings];
  if (missing.length > 0) warnings.push(`BlinkX sent no quote for ${missing.join(', ')}.`);
  // The instruments are listed, so a reply with no quote at all is the venue's fault.
  if (items.length === 0) throw new CodedError('bad_reply', warnings.join(' '));
  return { items, asOf: sent.asOf, complete: found.complete && sent.complete && missing.length === 0, warnings };
}
