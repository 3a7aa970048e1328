import { AllowedFiles } from '@marketglass/core/allowed-files';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { DEFAULT_TIMING, type Runtime, type SimulatedVenue } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { DAY, epochToMs, HOUR, MINUTE } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import type { Market } from '@marketglass/markets/model/market';
import type { Exchange, MarketInterface } from 'ccxt';
import type { PublicAccount } from '../src/account.ts';
import { kindOf } from '../src/markets.ts';
import type { ExchangeSpec, Offer } from '../src/spec.ts';
import { venueOf } from '../src/venue.ts';
import { classOf, sourcesOf } from './allow-list.ts';
import { recordingsOf } from './recordings.ts';

/** The most ways of pairing a call's requests with the replies quoted beside them that are tried. */
const MAX_PAIRINGS = 24;
const MAX_TIMES = 3;
const MAX_IDS = 2;
const ID_IN_TEXT = /(?<=")[\w/:-]*(?:BTC|XBT|ETH|USD)[\w/:-]*(?=")/g;
const TIME_IN_TEXT = /\b1[4-9]\d{8}(?:\d{3}){0,3}\b|\b20\d\d-\d\d-\d\dT\d\d:\d\d/g;

export interface Evidence {
  /** The capabilities that gave sound rows from the exchange's recorded replies. */
  parsed: Offer[];
  /** Why each of the others did not. */
  problems: Partial<Record<Offer, string>>;
}

/** Whether a capability gives sound rows for a market. `times` are those in the replies that were served. */
type Probe = (account: PublicAccount, market: Market, times: () => number[]) => Promise<boolean>;

const queryOf = (market: Market) => ({ symbol: market.symbol, market: kindOf(market) });

/** Recordings are old, so a first read shows which times they hold, and those are then asked for. */
async function atRecordedTime(times: () => number[], holdsRows: (time: number) => Promise<boolean>) {
  await holdsRows(Date.now() - DAY);
  for (const time of times()) if (await holdsRows(time)) return true;
  return false;
}

const PROBES: Record<Exclude<Offer, 'markets'>, Probe> = {
  tickers: async (account, market) =>
    (await account.tickers({ symbols: [market.symbol], market: kindOf(market) })).items.some(
      ({ last, bid }) => last ?? bid,
    ),
  async orderBook(account, market) {
    const { bids, asks } = await account.orderBook(queryOf(market), 1);
    return bids.length > 0 && asks.length > 0;
  },
  trades: async (account, market) => (await account.trades(queryOf(market), 1)).items.length > 0,
  candles: ({ candles }, market, times) =>
    atRecordedTime(times, async (time) => {
      const read = (barMs: number) =>
        candles.candles(market, { timeframe: timeframeOf(barMs), start: time - 5 * barMs, end: time + 5 * barMs });
      const bars = (await read(MINUTE).catch(() => read(HOUR))).candles;
      return (
        bars.length > 0 &&
        bars.every(([, open, high, low, close]) => low <= Math.min(open, close) && high >= Math.max(open, close))
      );
    }),
  fundingRates: async (account, { symbol }) => (await account.fundingRates([symbol])).items.length > 0,
  fundingHistory: (account, { symbol }, times) =>
    atRecordedTime(
      times,
      async (time) => (await account.fundingHistory({ symbol, start: time - HOUR, end: time + HOUR })).items.length > 0,
    ),
  openInterest: async (account, { symbol }) =>
    (await account.openInterest([symbol])).items.some(({ quantity }) => quantity),
};

export function runtimeOn(simulatedVenue: SimulatedVenue): Runtime {
  const timing = { ...DEFAULT_TIMING, backoffMs: 0, throttleWindowMs: 0 };
  return { settings: new Settings({}), files: new AllowedFiles([]), timing, demo: false, simulatedVenue, onClose() {} };
}

/** For an exchange whose own market list is not recorded, or lacks a kind of market. */
export function madeUpMarkets(exchange: Exchange): MarketInterface[] {
  const coins = { base: 'BTC', quote: 'USDT', baseId: 'BTC', quoteId: 'USDT', baseName: 'BTC', active: true, info: {} };
  const spot = { ...coins, id: 'BTCUSDT', symbol: 'BTC/USDT', type: 'spot', spot: true, contract: false };
  const terms = {
    type: 'swap',
    spot: false,
    swap: true,
    contract: true,
    linear: true,
    inverse: false,
    contractSize: 1,
  };
  const swap = { ...coins, ...terms, id: 'BTCPERP', symbol: 'BTC/USDT:USDT', settle: 'USDT', settleId: 'usdt' };
  return [...(exchange.has.spot ? [spot] : []), ...(exchange.has.swap ? [swap] : [])].map(
    (market) => exchange.safeMarketStructure(market) as MarketInterface,
  );
}

/** Runs every capability of an exchange, through the gate, on the replies that ccxt's source quotes. */
export async function evidenceOf(spec: ExchangeSpec): Promise<Evidence> {
  const exchange = new (classOf(spec.id))({});
  const recordingsFor = recordingsOf(exchange, sourcesOf(exchange, spec.offers));
  const evidence: Evidence = { parsed: [], problems: {} };
  const quotedIds = new Set<string>();
  let recordedMarkets: MarketInterface[] = [];

  /** Making a client is slow, so every trial uses one, with the markets that it has been given. */
  let relay: unknown;
  const client = new (classOf(spec.id))({
    enableRateLimit: false,
    fetchImplementation: (...args: unknown[]) => (relay as CallableFunction)(...args),
  });
  const loadClass = async () =>
    function reuseClient(config: { fetchImplementation: unknown }) {
      relay = config.fetchImplementation;
      client.fetch2 = exchange.fetch2;
      return client;
    } as unknown as ReturnType<typeof classOf>;
  const venue = venueOf({ ...spec, loadClass });

  /** Tries each pairing of requests with recordings, counting through them as an odometer does, until one passes. */
  async function passes(offer: Offer, trial: (account: PublicAccount, times: () => number[]) => Promise<boolean>) {
    const dials = new Map<string, { chosen: number; count: number }>();
    for (let tries = 0; tries < MAX_PAIRINGS; tries++) {
      const served = new Set<string>();
      const runtime = runtimeOn(async (request) => {
        const address = request.url.replace(/\?.*/, '');
        const body = await request.text();
        const replies = recordingsFor(address, body);
        if (replies.length === 0) throw new CodedError('not_found', `No reply of ${address} is recorded.`);
        const key = address + (body && JSON.parse(body).type);
        const dial = dials.get(key) ?? { chosen: 0, count: replies.length };
        dials.set(key, dial);
        const text = JSON.stringify(replies[dial.chosen]);
        served.add(text);
        for (const id of text.match(ID_IN_TEXT) ?? []) quotedIds.add(id);
        return new Response(text);
      });
      const times = () =>
        [...new Set([...served].join().match(TIME_IN_TEXT))]
          .map((text) => (text.includes('T') ? Date.parse(`${text}Z`) : epochToMs(Number(text.slice(0, 13)))))
          .slice(0, MAX_TIMES);
      try {
        if (await trial(venue.accounts(runtime).get(), times)) return true;
        evidence.problems[offer] ??= 'No rows were read.';
      } catch (error) {
        evidence.problems[offer] ??= messageOf(error);
      }
      const turned = [...dials.values()].find((dial) => {
        dial.chosen = (dial.chosen + 1) % dial.count;
        return dial.chosen > 0;
      });
      if (!turned) break;
    }
    return false;
  }

  if (await passes('markets', async (account) => (await account.markets()).items.length > 0)) {
    evidence.parsed.push('markets');
    recordedMarkets = Object.values(client.markets ?? {}).filter((market) => market !== undefined);
  }
  client.fetchCurrencies = async () => ({});

  /** A reply may be about a market that the recorded list lacks, so made-up markets with its ids are tried too. */
  async function passesOn(offer: keyof typeof PROBES, type: 'spot' | 'swap'): Promise<boolean> {
    const passesWith = (markets: MarketInterface[]) => {
      client.fetchMarkets = async () => markets;
      return passes(offer, async (account, times) => {
        const [market] = (await account.markets()).items;
        return market !== undefined && PROBES[offer](account, market, times);
      });
    };
    const ofType = (markets: MarketInterface[]) => markets.filter((market) => market.type === type).slice(0, 1);
    const first = ofType([...recordedMarkets, ...madeUpMarkets(exchange)]);
    quotedIds.clear();
    if (first.length === 0) return false;
    if (await passesWith(first)) return true;
    for (const id of [...quotedIds].slice(0, MAX_IDS)) {
      if (await passesWith(ofType(madeUpMarkets(exchange)).map((market) => ({ ...market, id })))) return true;
    }
    return false;
  }

  for (const offer of spec.offers.filter((each) => each !== 'markets')) {
    const needsPerpetual = /funding|openInterest/.test(offer);
    if ((!needsPerpetual && (await passesOn(offer, 'spot'))) || (await passesOn(offer, 'swap')))
      evidence.parsed.push(offer);
  }
  for (const offer of evidence.parsed) delete evidence.problems[offer];
  return evidence;
}
