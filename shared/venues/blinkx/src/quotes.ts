import { divide, multiply, subtract } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { isoOrNull } from '@marketglass/core/time';
import { gather, type Listing, wholeListing } from '@marketglass/markets/listing';
import type { Ticker } from '@marketglass/markets/model/market-data';
import type { BlinkX } from './blinkx.ts';
import { endpoints } from './endpoints.ts';
import type { Instrument } from './instrument-list.ts';
import { findInstrument, withoutSeries } from './instruments.ts';

/** Whether quotes want the series suffix is unconfirmed, so both spellings are asked for. */
function spellingsOf({ exchange, symbol }: Instrument): string[] {
  return [...new Set([symbol, withoutSeries(symbol)])].map((name) => `${exchange}:${name}`);
}

function entryOf<Entry>(reply: Record<string, Entry>, instrument: Instrument): Entry | undefined {
  return spellingsOf(instrument)
    .map((name) => reply[name])
    .find(Boolean);
}

/** In the order of `instruments`; undefined where the venue sent none. */
export async function readLastPrices(venue: BlinkX, instruments: Instrument[]) {
  const { data } = await venue.read(endpoints.lastPrices, { i: instruments.flatMap(spellingsOf) });
  return instruments.map((instrument) => entryOf(data, instrument)?.last_price);
}

/** Undefined where the venue does not say when it was. An index has no trades, only the time of its value. */
export async function readLastTrade(venue: BlinkX, instrument: Instrument) {
  const { data } = await venue.read(endpoints.quotes, { i: spellingsOf(instrument) });
  const entry = entryOf(data, instrument);
  const time = entry?.last_trade_time ?? entry?.timestamp;
  return entry?.last_price && time ? { price: entry.last_price, time } : undefined;
}

export async function readQuotes(venue: BlinkX, symbols: string[]): Promise<Listing<Ticker>> {
  const found = await gather(
    symbols.map((symbol) => ({
      name: `Prices of ${quote(symbol, 40)}`,
      load: async () => wholeListing([await findInstrument(venue, symbol)], Date.now()),
    })),
  );
  const instruments = [...new Set(found.items)];
  const { data, asOf } = await venue.read(endpoints.quotes, { i: instruments.flatMap(spellingsOf) });
  const items = instruments.flatMap((instrument): Ticker[] => {
    const entry = entryOf(data, instrument);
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
  const lacking = instruments.filter((instrument) => !entryOf(data, instrument)).map(({ symbol }) => symbol);
  const warnings = lacking.length > 0 ? [`BlinkX sent no quote for ${lacking.join(', ')}.`] : [];
  if (items.length === 0) throw new CodedError('not_found', [...found.warnings, ...warnings].join(' '));
  return { items, asOf, complete: found.complete && lacking.length === 0, warnings: [...found.warnings, ...warnings] };
}
