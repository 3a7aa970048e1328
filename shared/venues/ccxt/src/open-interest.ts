import { multiply } from '@marketglass/core/decimal';
import { type Listing, wholeListing } from '@marketglass/markets/listing';
import type { OpenInterest } from '@marketglass/markets/model/market-data';
import { KEEP } from '@marketglass/store/cache';
import type { Exchange } from './ccxt.ts';
import type { CcxtMarket } from './markets.ts';
import { OPEN_INTEREST_IN_TICKER } from './quirks.ts';
import { finiteOrNull, positiveOrNull } from './rows.ts';
import type { Session } from './session.ts';
import { requireBaseConverter } from './sizes.ts';

async function fetchMarkPrice(exchange: Exchange, symbol: string): Promise<unknown> {
  if (exchange.has.fetchMarkPrice === true) return (await exchange.fetchMarkPrice(symbol)).markPrice;
  const { markPrice } = await exchange.fetchTicker(symbol);
  if (markPrice || !exchange.has.fetchFundingRate || !exchange.market(symbol).swap) return markPrice;
  return (await exchange.fetchFundingRate(symbol)).markPrice;
}

async function fetchFigures(exchange: Exchange, symbol: string): Promise<{ size: unknown; markPrice: unknown }> {
  if (OPEN_INTEREST_IN_TICKER.includes(exchange.id)) {
    const ticker = (await exchange.fetchTickers([symbol]))[symbol];
    return { size: exchange.safeNumber(ticker?.info, 'openInterest'), markPrice: ticker?.markPrice };
  }
  const row = await exchange.fetchOpenInterest(symbol);
  // ccxt files the exchange's figure under either name. Its unit is the one in `UNITS`.
  return { size: row.openInterestAmount ?? row.openInterestValue, markPrice: await fetchMarkPrice(exchange, symbol) };
}

export function readOpenInterest(session: Session, market: CcxtMarket): Promise<Listing<OpenInterest>> {
  return session.cached(`open interest ${market.unified}`, KEEP.live, async () => {
    const toBase = requireBaseConverter(session, market, 'openInterest');
    const { data, asOf } = await session.run((exchange) => fetchFigures(exchange, market.unified));
    const size = finiteOrNull(data.size);
    if (size === null) throw session.badReply(`sent no open interest for ${market.symbol}`);
    const markPrice = positiveOrNull(data.markPrice);
    const quantity = toBase(size, markPrice ?? 0);
    // An inverse contract's size is an amount of the quote coin, which is its size in the base at a price of 1.
    const linearValue = quantity === null || markPrice === null ? null : multiply(quantity, markPrice);
    const value = market.isInverse ? toBase(size, 1) : linearValue;
    return wholeListing([{ symbol: market.symbol, market: market.market, quantity, markPrice, value }], asOf);
  });
}
