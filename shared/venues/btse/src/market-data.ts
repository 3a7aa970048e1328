import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply, subtract } from '@marketglass/core/decimal';
import type { CodedError } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import { mapListing, withGap } from '@marketglass/markets/listing';
import type { Level, OrderBook, Ticker, Trade } from '@marketglass/markets/model/market-data';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Account } from './account.ts';
import { book, prices, tickers, trades } from './endpoints.ts';
import { inCoins, listMarkets, type Market, marketOf, type Product, productOf, unitOf } from './markets.ts';
import type { TickerRow } from './replies/market.ts';
import { listingOf, requireRows } from './rows.ts';
import { gatherSelected } from './selection.ts';

function toTicker(row: TickerRow, market: Market): Ticker {
  const { lastPrice, openPrice, nextFundingTime } = row;
  const isPerpetual = market.market === 'perpetual';
  const unit = market.market === 'spot' ? 1 : market.contractSize;
  // BTSE's own figure is a ratio cut to three decimals.
  const change = lastPrice && openPrice ? divide(multiply(subtract(lastPrice, openPrice), 100), openPrice) : null;
  return {
    symbol: market.symbol,
    market: market.market,
    last: lastPrice || null,
    bid: row.bidPrice,
    ask: row.askPrice,
    high: row.highPrice,
    low: row.lowPrice,
    changePct: change === null ? null : Number(change.toFixed(3)),
    volume: inCoins(row.amount, unit),
    quoteVolume: row.volume,
    fundingRate: isPerpetual ? row.fundingRate : null,
    openInterest: inCoins(row.openInterest, market.contractSize),
    extra: {
      funding_interval_hours: isPerpetual && row.fundingIntervalMinutes ? divide(row.fundingIntervalMinutes, 60) : null,
      next_funding_at: isPerpetual && nextFundingTime ? isoTime(nextFundingTime) : null,
      contract_size: market.contractSize,
    },
  };
}

export async function listTickers(account: Account, filter: OrderFilter): Promise<Listing<Ticker>> {
  const [listed, answer] = await Promise.all([listMarkets(account), account.read(tickers)]);
  const byId = new Map(listed.map((market) => [market.id, market]));
  const rows = listingOf(answer, 'tickers');
  const items = uniqueBy(rows.items, ({ symbol }) => symbol).flatMap((row) => {
    const market = byId.get(row.symbol);
    return market ? [toTicker(row, market)] : [];
  });
  const listing = await gatherSelected(account, filter, 'tickers', async (product) => ({
    ...rows,
    items: items.filter((ticker) => productOf(ticker) === product),
  }));
  const unlisted = rows.items.filter(({ symbol }) => !byId.has(symbol)).length;
  if (unlisted === 0 || filter.symbol !== undefined) return requireRows(listing, 'tickers');
  return withGap(listing, `${unlisted} tickers are left out because BTSE's market list does not hold their markets.`);
}

/** Markets v1 refreshes its mark and index prices only every 30 seconds, so they come from each product's own route. */
async function readPrices(account: Account, product: Product, symbol: string | undefined): Promise<Listing<Ticker>> {
  const answer = await account.read(prices[product], { symbol });
  const rows = requireRows(listingOf(answer, `${product} prices`), `${product} prices`);
  return mapListing({ ...rows, items: uniqueBy(rows.items, (row) => row.symbol) }, (row) => ({
    symbol: row.symbol,
    market: marketOf(row.symbol, product),
    last: row.lastPrice || null,
    markPrice: product === 'spot' ? null : row.markPrice,
    indexPrice: row.indexPrice,
  }));
}

/** The tickers still have the last price when a product's own price route fails. */
async function readLastPrices(account: Account, product: Product, failure: CodedError): Promise<Listing<Ticker>> {
  const listing = await listTickers(account, { market: product }).catch(() => Promise.reject(failure));
  return withGap(
    mapListing(listing, ({ symbol, market, last }) => ({ symbol, market, last })),
    `The ${product} mark and index prices are missing (${failure.code}): ${failure.message}`,
  );
}

export async function listPrices(account: Account, filter: OrderFilter): Promise<Listing<Ticker>> {
  const listing = await gatherSelected(account, filter, 'prices', (product, selection) =>
    readPrices(account, product, selection.onlySymbol(product)).catch((error: unknown) =>
      readLastPrices(account, product, expectedFailure(error)),
    ),
  );
  return requireRows(listing, 'prices');
}

export async function readOrderBook(account: Account, market: Market, depth: number): Promise<OrderBook> {
  const unit = unitOf(market);
  const { data, asOf } = await account.read(book, { symbol: market.id, depth });
  const inBase = (side: Level[]) => side.map(([price, size]): Level => [price, multiply(size, unit)]);
  return { symbol: market.symbol, market: market.market, bids: inBase(data.bids), asks: inBase(data.asks), asOf };
}

export async function listTrades(account: Account, market: Market, count: number): Promise<Listing<Trade>> {
  const unit = unitOf(market);
  const rows = listingOf(await account.read(trades, { symbol: market.id, limit: count }), 'trades');
  const newest = uniqueBy(rows.items, ({ id }) => id).sort((a, b) => b.timestamp - a.timestamp);
  return mapListing({ ...rows, items: newest.slice(0, count) }, ({ id, timestamp, side, price, size }) => ({
    id,
    time: timestamp,
    side,
    price,
    quantity: multiply(size, unit),
  }));
}
