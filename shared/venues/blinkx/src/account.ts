import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type {
  Balances,
  CandleSource,
  Fills,
  Markets,
  OpenOrders,
  OrderHistory,
  Positions,
  Tickers,
} from '@marketglass/markets/capabilities';
import type { HistoryFilter } from '@marketglass/markets/model/fill';
import type { MarketKind } from '@marketglass/markets/model/market';
import type { Order, OrderFilter } from '@marketglass/markets/model/order';
import { candlesOf } from './candles.ts';
import { BlinkxClient } from './client.ts';
import {
  findByToken,
  findInstrument,
  hasDerivatives,
  listMarkets,
  readInstrumentList,
  searchInstruments,
} from './instruments.ts';
import type { Instrument } from './markets.ts';
import { readFills, readHoldings, readMargins, readOrders, readPositions } from './portfolio.ts';
import { type PriceListener, PriceStream } from './price-stream.ts';
import { readLastPrices, readLastTrade, readOrderPrices, readQuotes } from './quotes.ts';
import { DEFAULT_EXCHANGE } from './symbols.ts';
import { todaysHistory } from './today.ts';

type SharedCapabilities = OpenOrders & OrderHistory & Fills & Positions & Balances & Markets & Tickers & CandleSource;

const OPEN_OR_UNKNOWN = /^(open$|partially_filled$|unknown_)/;

/** All that can be read from BlinkX with one key. */
export function createAccount(runtime: Runtime) {
  const client = new BlinkxClient(runtime);

  const capabilities = {
    /** An order whose status is unknown may still be open, so it is listed. */
    async openOrders(filter: OrderFilter) {
      const listing = await readOrders(client, filter);
      return { ...listing, items: listing.items.filter(({ status }) => OPEN_OR_UNKNOWN.test(status)) };
    },
    /** Today's orders, open or not. */
    orderHistory: async (filter: HistoryFilter) =>
      todaysHistory(await readOrders(client, filter), filter, (order) => order.createdAt ?? 0),
    fills: async (filter: HistoryFilter) => todaysHistory(await readFills(client, filter), filter, (fill) => fill.time),
    positions: (filter: OrderFilter) => readPositions(client, filter),
    async balances({ wallet }: { wallet?: string }) {
      if (wallet && !['equity', 'commodity'].includes(wallet))
        throw invalidInput('wallet must be equity or commodity.');
      const listing = await readMargins(client);
      return { ...listing, items: listing.items.filter((balance) => !wallet || balance.wallet === wallet) };
    },
    markets: (kind?: MarketKind) => listMarkets(client, kind),
    async tickers({ symbol, symbols = symbol ? [symbol] : [] }: OrderFilter & { symbols?: readonly string[] }) {
      if (symbols.length === 0) throw invalidInput('BlinkX quotes only the instruments that are named. Give symbols.');
      return readQuotes(client, symbols);
    },
    candles: candlesOf(client),
  } satisfies SharedCapabilities;

  return {
    ...capabilities,
    /** The shares in the demat account. */
    holdings: (filter: OrderFilter) => readHoldings(client, filter),
    findInstrument: (symbol: string, exchange?: string) => findInstrument(client, symbol, exchange),
    findByToken: (token: string) => findByToken(client, token),
    hasDerivatives: (share: string) => hasDerivatives(client, share),
    searchInstruments: (query: string, exchange?: string) => searchInstruments(client, query, exchange),
    lastPrices: (instruments: Instrument[]) => readLastPrices(client, instruments),
    orderPrices: (orders: Order[]) => readOrderPrices(client, orders),
    lastTrade: (instrument: Instrument) => readLastTrade(client, instrument),
    openPriceStream: (listener: PriceListener) => new PriceStream(client, listener),
    /** Throws `not_configured` unless there is a key and an access token. */
    requireKeys: (): void => void client.keys(),
    hasKeys(): boolean {
      try {
        return Boolean(client.keys());
      } catch (error) {
        if (error instanceof CodedError) return false;
        throw error;
      }
    },
    /** The time by BlinkX's clock. Until a reply has shown that clock, it is this machine's time. */
    now: () => client.now(),
    /** Makes sure that a reply has shown BlinkX's clock. BlinkX has no route for the time, so the instrument list serves. */
    async syncClock(): Promise<void> {
      await readInstrumentList(client, DEFAULT_EXCHANGE);
    },
  };
}

export type BlinkxAccount = ReturnType<typeof createAccount>;
