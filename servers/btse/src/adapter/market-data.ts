import { asValue } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply, subtract } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import type { Listing } from '@marketglass/exchange/listing';
import { mapListing, withGap } from '@marketglass/exchange/listing';
import type { FundingRate, Level, OrderBook, Ticker, Trade } from '@marketglass/exchange/model/market-data';
import type { OrderFilter } from '@marketglass/exchange/model/order';
import type { Account } from './account.ts';
import { books, funding, prices, tickers, trades } from './endpoints.ts';
import { inCoins, listMarkets, type Market, marketOf, productOf, unitOf } from './markets.ts';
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

export async function listPrices(account: Account, filter: OrderFilter): Promise<Listing<Ticker>> {
  const listing = await gatherSelected(account, filter, 'prices', async (product, selection) => {
    const answer = await account.read(prices[product], { symbol: selection.onlySymbol(product) });
    const rows = requireRows(listingOf(answer, `${product} prices`), `${product} prices`);
    return mapListing({ ...rows, items: uniqueBy(rows.items, ({ symbol }) => symbol) }, (row) => ({
      symbol: row.symbol,
      market: marketOf(row.symbol, product),
      last: row.lastPrice || null,
      markPrice: product === 'spot' ? null : row.markPrice,
      indexPrice: row.indexPrice,
    }));
  });
  return requireRows(listing, 'prices');
}

export async function readOrderBook(account: Account, market: Market, depth: number): Promise<OrderBook> {
  const unit = unitOf(market);
  const { data, asOf } = await account.read(books[productOf(market)], { symbol: market.symbol, depth });
  const levels = (side: typeof data.buyQuote) => side.map(({ price, size }): Level => [price, multiply(size, unit)]);
  return {
    symbol: market.symbol,
    market: market.market,
    bids: levels(data.buyQuote),
    asks: levels(data.sellQuote),
    asOf,
  };
}

export async function listTrades(account: Account, market: Market, count: number): Promise<Listing<Trade>> {
  const unit = unitOf(market);
  const rows = listingOf(await account.read(trades[productOf(market)], { symbol: market.symbol, count }), 'trades');
  const newest = uniqueBy(rows.items, ({ serialId }) => serialId).sort((a, b) => b.timestamp - a.timestamp);
  return mapListing({ ...rows, items: newest.slice(0, count) }, ({ serialId, timestamp, side, price, size }) => ({
    id: serialId,
    time: timestamp,
    side,
    price,
    quantity: multiply(size, unit),
  }));
}

/** The latest `count` payments of one perpetual, or of each. */
export async function listFunding(account: Account, market: Market | undefined, count: number) {
  const [{ data, asOf }, current] = await Promise.all([
    account.read(funding, { symbol: market?.symbol, count }),
    listTickers(account, { market: 'futures' }).catch(asValue),
  ]);
  const known = current instanceof CodedError ? [] : current.items;
  const hours = new Map(known.map(({ symbol, extra }) => [symbol, Number(extra?.funding_interval_hours) || null]));
  const items = Object.values(data)
    .flatMap((payments) =>
      uniqueBy(payments, ({ time }) => String(time))
        .sort((a, b) => b.time - a.time)
        .slice(0, count),
    )
    .filter(({ symbol }) => !market || symbol === market.symbol)
    .map((payment): FundingRate => ({ ...payment, intervalHours: hours.get(payment.symbol) ?? null }));
  // A perpetual that has yet to pay has its own empty list; `{}` says nothing.
  if (items.length === 0 && !(market && Object.hasOwn(data, market.symbol))) {
    throw new CodedError('bad_reply', 'BTSE sent no funding history. Try again, or check that the market is trading.');
  }
  const listing = { items, asOf, complete: true, warnings: [] };
  if (!(current instanceof CodedError)) return listing;
  return withGap(listing, `Funding intervals are missing, so no rate is annualised: ${current.message}`);
}
