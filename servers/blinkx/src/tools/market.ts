import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { backtestTools } from '@marketglass/tools/backtest/tools';
import { candlesTool } from '@marketglass/tools/candles';
import { presentListing } from '@marketglass/tools/listing';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { z } from 'zod';
import { INSTRUMENT_ROUTES } from '../adapter/api.ts';
import type { BlinkX } from '../adapter/blinkx.ts';
import { CANDLE_ROUTES, candlesOf } from '../adapter/candles.ts';
import { endpoints } from '../adapter/endpoints.ts';
import { EXCHANGES, isNamed, listInstruments, priceKey, readSpelling } from '../adapter/instruments.ts';
import { IST } from '../adapter/market-hours.ts';
import { readQuotes } from '../adapter/quotes.ts';

const MOST_QUOTES = 50;

export const searchInstruments = defineTool({
  name: 'blinkx_search_instruments',
  title: 'Instruments',
  description: 'Finds instruments by symbol, name or scrip code. price_key is their key in LTP_STORE.',
  risk: 'read',
  routes: INSTRUMENT_ROUTES,
  input: z.object({ query: nameField, exchange: z.enum(EXCHANGES).default('NSE'), ...pageInput }),
  output: z.object({ instruments: tableSchema, ...pageOutput }),
  example: { query: 'reliance' },
  async run(args, { venue }: ToolContext<BlinkX>) {
    const { name, exchange } = readSpelling(args.query, args.exchange);
    const listing = await listInstruments(venue, exchange);
    const words = name.split(/\s+/);
    const items = listing.items.filter(
      (found) =>
        isNamed(found, name) || words.every((word) => `${found.symbol} ${found.name}`.toUpperCase().includes(word)),
    );
    return presentListing('instruments', { ...listing, items }, args, {
      positionOf: (found) => [isNamed(found, name) ? 0 : 1, `${found.expiry} ${found.symbol} ${found.token}`],
      toRow: (found) => ({
        symbol: found.symbol,
        name: found.name,
        exchange: found.exchange,
        market: found.market,
        price_key: found.code && priceKey(found.code, found.exchange),
        instrument_token: found.token,
        lot_size: found.lotSize,
        tick_size: found.tickSize,
        expiry: found.expiry,
        strike: found.strike,
      }),
    });
  },
});

export const getQuotes = defineTool({
  name: 'blinkx_get_quotes',
  title: 'Quotes',
  description: "Prices with the day's range, change and volume.",
  risk: 'read',
  routes: [...INSTRUMENT_ROUTES, endpoints.quotes],
  input: z.object({ symbols: z.array(nameField).min(1).max(MOST_QUOTES) }),
  translate: symbolAsList,
  output: tickersOutput,
  example: { symbols: ['RELIANCE', 'NSE:INFY', 'NIFTY 50'] },
  async run({ symbols }, { venue }: ToolContext<BlinkX>) {
    const listing = await readQuotes(venue, symbols);
    return presentTickers(listing, { limit: MOST_QUOTES }, (ticker) => listing.items.indexOf(ticker));
  },
});

export const getHistoricalCandles = candlesTool({
  name: 'get_historical_candles',
  title: 'Candles',
  description: 'Candles of NSE and BSE shares, indices and derivatives. A day opens at midnight IST (18:30 UTC).',
  routes: CANDLE_ROUTES,
  example: { symbol: 'RELIANCE', timeframe: '1d', limit: 20 },
  timeReading: IST,
  extraInput: {},
  source: candlesOf,
});

export const backtests = backtestTools({
  routes: CANDLE_ROUTES,
  exchanges: ['blinkx'],
  candles: candlesOf,
  exampleSymbol: 'RELIANCE',
  defaultTimeframe: '1d',
  zoneMinutes: IST.zoneMinutes,
  wholeShares: true,
});
