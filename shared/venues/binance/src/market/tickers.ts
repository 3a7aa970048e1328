import { expectedFailure } from '@marketglass/core/call-scope';
import { multiply } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import type { Tickers } from '@marketglass/markets/capabilities';
import { gather, type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { Ticker } from '@marketglass/markets/model/market-data';
import { dependingOn, keepSelected } from '../listings.ts';
import type { TickerRow } from '../replies/market.ts';
import type { Session } from '../session.ts';
import { findMarket, PRODUCTS, type Product, productOf, readMarkets, select, selectionOf } from './markets.ts';

const times = (amount: number | null, factor: number | null) =>
  amount === null || factor === null ? null : multiply(amount, factor);

function toTicker(row: TickerRow, listed: Market): Ticker {
  const ticker = {
    symbol: row.symbol,
    market: listed.market,
    last: row.lastPrice || null,
    bid: row.bidPrice,
    ask: row.askPrice,
    high: row.highPrice ?? row.high,
    low: row.lowPrice ?? row.low,
    changePct: row.priceChangePercent,
  };
  const size = times(row.volume, listed.contractSize);
  switch (productOf(listed)) {
    case 'COIN-M':
      return { ...ticker, volume: row.baseVolume, quoteVolume: size };
    case 'options':
      // An option's change is a fraction, despite its name.
      return { ...ticker, changePct: times(row.priceChangePercent, 100), volume: size, quoteVolume: row.amount };
    default:
      return { ...ticker, volume: row.volume, quoteVolume: row.quoteVolume };
  }
}

async function readTickers(session: Session, product: Product): Promise<Listing<Ticker>> {
  const routes = PRODUCTS[product];
  const [listing, markets, marks] = await Promise.all([
    session.list(routes.tickers, `${product} tickers`),
    readMarkets(session, product),
    'marks' in routes ? session.list(routes.marks, `${product} mark prices`).catch(expectedFailure) : undefined,
  ]);
  // A halted market keeps its last price for years, and would misprice its coin.
  const trading = new Map(
    markets.items.filter(({ isTrading }) => isTrading !== false).map((listed) => [listed.symbol, listed]),
  );
  if (listing.items.length === 0 && trading.size > 0) {
    throw new CodedError('bad_reply', `Binance sent no ${product} tickers. Try again.`);
  }
  const markOf = new Map((marks instanceof CodedError ? [] : marks?.items)?.map((mark) => [mark.symbol, mark]));
  const items = listing.items.flatMap((row): Ticker[] => {
    const listed = trading.get(row.symbol);
    if (!listed) return [];
    const mark = markOf.get(row.symbol);
    if (!mark) return [toTicker(row, listed)];
    const fundingRate = listed.market === 'perpetual' ? mark.lastFundingRate : null;
    return [{ ...toTicker(row, listed), markPrice: mark.markPrice || null, indexPrice: mark.indexPrice, fundingRate }];
  });
  const problem = marks instanceof CodedError ? marks.message : marks?.warnings[0];
  const tickers = { ...listing, items };
  return problem ? withGap(tickers, `Binance's ${product} mark prices are missing. ${problem}`) : tickers;
}

async function selectEach(session: Session, symbols: readonly string[], kind: MarketKind | undefined) {
  const markets = await Promise.all(symbols.map((symbol) => findMarket(session, symbol, kind)));
  return wholeListing(selectionOf(markets), session.now());
}

export async function listTickers(session: Session, filter: Parameters<Tickers['tickers']>[0]) {
  const selection = await (filter.symbols
    ? selectEach(session, filter.symbols, filter.market)
    : select(session, filter));
  const parts = selection.items.map(([product, symbols]) => ({
    name: `Binance's ${product} tickers`,
    load: async () => keepSelected(await readTickers(session, product), symbols),
  }));
  const listing = dependingOn(await gather(parts), selection);
  const asked = filter.symbols ? selection.items.flatMap(([, symbols]) => symbols ?? []) : [];
  const missing = asked.filter((symbol) => !listing.items.some((ticker) => ticker.symbol === symbol));
  return missing.length > 0 ? withGap(listing, `Binance has no live ticker for ${missing.join(', ')}.`) : listing;
}
