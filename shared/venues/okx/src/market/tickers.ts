import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply, subtract } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import { HOUR } from '@marketglass/core/time';
import type { VenueClient } from '@marketglass/gate/client';
import type { Tickers } from '@marketglass/markets/capabilities';
import { gather, type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { FundingRate, Ticker } from '@marketglass/markets/model/market-data';
import { listingOf } from '@marketglass/markets/row-listing';
import * as api from '../api.ts';
import { findMarket, marketNameOf, matchMarkets, readEveryScope, type Scope, scopeOf } from './markets.ts';
import type { TickerRow } from './replies.ts';

function toTicker(row: TickerRow, instType: string): Ticker {
  const { last, open24h: open } = row;
  return {
    symbol: row.instId,
    market: marketNameOf(instType),
    last,
    bid: row.bidPx,
    ask: row.askPx,
    high: row.high24h,
    low: row.low24h,
    changePct: last && open ? divide(multiply(subtract(last, open), 100), open) : null,
    // On a contract, `vol24h` counts contracts and `volCcy24h` the base.
    volume: instType === 'SPOT' ? row.vol24h : row.volCcy24h,
    quoteVolume: instType === 'SPOT' ? row.volCcy24h : null,
  };
}

export async function readTickers(client: VenueClient, scope: Scope): Promise<Listing<Ticker>> {
  const listing = listingOf(await client.read(api.tickers, scope), 'OKX', 'tickers');
  return mapListing(listing, (row) => toTicker(row, scope.instType));
}

/** The rows of the markets that were asked for, in that order. One that has no row is named. */
function pick<Row extends { symbol: string }>(listing: Listing<Row>, markets: { symbol: string }[], what: string) {
  const rows = new Map(listing.items.map((row) => [row.symbol, row]));
  const symbols = [...new Set(markets.map(({ symbol }) => symbol))];
  const picked = { ...listing, items: symbols.flatMap((symbol) => rows.get(symbol) ?? []) };
  const missing = symbols.filter((symbol) => !rows.has(symbol));
  return missing.length > 0 ? withGap(picked, `OKX sent no ${what} for ${missing.join(', ')}.`) : picked;
}

export async function listTickers(
  client: VenueClient,
  { symbols, symbol, market }: Parameters<Tickers['tickers']>[0],
): Promise<Listing<Ticker>> {
  const named = symbols && (await Promise.all(symbols.map((each) => findMarket(client, each, market))));
  const markets = named ?? (symbol ? await matchMarkets(client, { symbol, market }) : undefined);
  if (!markets) return readEveryScope(client, { kind: market, rows: 'tickers' }, (scope) => readTickers(client, scope));
  const scopes = markets.map(({ instType, symbol: instId }) => scopeOf({ instType, instId }));
  const parts = uniqueBy(scopes, (scope) => JSON.stringify(scope)).map((scope) => ({
    name: `The ${marketNameOf(scope.instType)} tickers`,
    load: () => readTickers(client, scope),
  }));
  return pick(await gather(parts), markets, 'ticker');
}

async function findPerpetual(client: VenueClient, symbol: string) {
  const found = await findMarket(client, symbol, 'futures');
  if (found.market !== 'perpetual') throw invalidInput(`${found.symbol} is not a perpetual, so it pays no funding.`);
  return found;
}

export async function listFundingRates(
  client: VenueClient,
  symbols?: readonly string[],
): Promise<Listing<FundingRate>> {
  const markets = symbols && (await Promise.all(symbols.map((symbol) => findPerpetual(client, symbol))));
  const listing = listingOf(await client.read(api.fundingRates, { instId: 'ANY' }), 'OKX', 'funding rates');
  // `fundingTime` is the coming payment, and `nextFundingTime` the one after it.
  const rates = mapListing(listing, ({ instId, fundingRate, fundingTime, nextFundingTime }) => ({
    symbol: instId,
    time: fundingTime,
    rate: fundingRate,
    intervalHours: nextFundingTime && (nextFundingTime - fundingTime) / HOUR,
  }));
  return markets ? pick(rates, markets, 'funding rate') : rates;
}
