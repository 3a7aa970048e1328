import { setTimeout as delay } from 'node:timers/promises';
import type { Candle } from '@marketglass/core/bars';
import { currentScope, expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import type { CandleRange } from '@marketglass/markets/model/candles';
import { type BlinkxAccount, isInSession, PRICE_KEY, type PriceStream, streamApi } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import type { DayPrices, PriceSource, Tick } from './source.ts';
import { type Feed, TradeTracker } from './trade-tracker.ts';
import { fetchCandles } from './venue-candles.ts';

// These four are counted in backoff steps, which are a quarter of a second by default.
const POLL_STEPS = 5;
const SNAPSHOT_STEPS = 8;
const QUIET_STEPS = 40;
const STALE_STEPS = 120;

const SPIN_MS = 10;
const MAX_WARNINGS = 10;

/** Prices from the stream, and by polling for any key that the stream is not bringing. */
export class LivePrices implements PriceSource {
  readonly mode = 'live';
  readonly warnings = new Set<string>();
  complete = true;
  readonly #venue: BlinkxAccount;
  readonly #runtime: Runtime;
  readonly #firstKeys: string[];
  readonly #stepMs: number;
  /** When each followed key last had a price, by `performance.now()`, which no correction of a clock moves. */
  readonly #receivedAt = new Map<string, number | undefined>();
  readonly #trades = new TradeTracker();
  #stream: PriceStream | undefined;
  #onTick: (tick: Tick) => void = () => {};
  #closedAt: number | undefined;
  /** The same moment by `performance.now()`, so that the prices of a finished run stop ageing. */
  #closedAfterMs: number | undefined;

  constructor(venue: BlinkxAccount, runtime: Runtime, firstKeys: string[]) {
    venue.requireKeys();
    this.#venue = venue;
    this.#runtime = runtime;
    this.#firstKeys = firstKeys;
    this.#stepMs = runtime.timing.backoffMs;
  }

  now(): number {
    return this.#closedAt ?? this.#venue.now();
  }

  async start(onTick: (tick: Tick) => void, onFailure: (error: unknown) => void): Promise<void> {
    const { demo, simulatedVenue, settings } = this.#runtime;
    this.#onTick = onTick;
    await this.#syncClock();
    if (this.#closedAt) return;
    if (!demo && !isInSession(this.now())) {
      this.warnings.add('The run began outside the hours of NSE and BSE, when no order on them can fill.');
    }
    // The simulated venue has no socket, so its feed is polled.
    if (!simulatedVenue || settings.text(streamApi.url.variable)) {
      this.#stream = this.#venue.openPriceStream({
        keys: () => this.keys(),
        onPrice: (key, price) => this.#receivePrice('stream', key, price),
        onWarning: (warning) => this.#warn(warning),
      });
    }
    await this.#followAll(this.#firstKeys).catch((error: unknown) => this.#warnOrThrow(error));
    this.#keepPolling(currentScope().signal).catch(onFailure);
  }

  keys(): string[] {
    return [...this.#receivedAt.keys()];
  }

  follow(key: string): Promise<void> {
    return this.#followAll([key]);
  }

  async wait(ms: number | undefined, wake: AbortSignal): Promise<boolean> {
    await delay(Math.min(ms ?? SPIN_MS, LIMITS.runSeconds * SECOND), undefined, { signal: wake }).catch(() => {});
    return true;
  }

  /** A price that has not been seen to move may be an earlier day's close, so the venue is asked when it traded. */
  async isTrading(key: string): Promise<boolean> {
    if (this.staleWarning(key)) return false;
    if (!this.#isKnownOpen(key) && this.#trades.mayBeOpen(key, this.now())) {
      await this.#askLastTrade(key).catch((error: unknown) => this.#warnOrThrow(error));
    }
    return this.#isKnownOpen(key);
  }

  history(key: string, range: CandleRange): Promise<Candle[]> {
    return fetchCandles(this.#venue, key, range, this);
  }

  async days(keys: string[]): Promise<DayPrices[]> {
    const instruments = await Promise.all(keys.map((key) => this.#venue.findInstrument(key)));
    const { items } = await this.#venue.tickers({ symbols: keys });
    return instruments.map(({ symbol, exchange }) => {
      const ticker = items.find((item) => item.symbol === symbol && item.extra?.exchange === exchange);
      if (!ticker) throw new CodedError('bad_reply', `BlinkX sent no quote for ${symbol}.`);
      const { high, low, volume, bid, ask, openInterest, extra } = ticker;
      const priceOf = (name: string) => Number(extra?.[name]) || null;
      const circuits = { lowerCircuit: priceOf('lower_circuit'), upperCircuit: priceOf('upper_circuit') };
      return {
        open: priceOf('open'),
        high,
        low,
        previousClose: priceOf('previous_close'),
        volume,
        bid,
        ask,
        openInterest,
        ...circuits,
      };
    });
  }

  staleWarning(key: string): string | undefined {
    const age = (this.#closedAfterMs ?? performance.now()) - (this.#receivedAt.get(key) ?? Infinity);
    return age > STALE_STEPS * this.#stepMs
      ? `The price of ${key} is stale: ${Math.round(age / SECOND)} s old.`
      : undefined;
  }

  close(): void {
    this.#closedAt = this.now();
    this.#closedAfterMs = performance.now();
    this.#stream?.close();
  }

  /** The stream carries no time, so a run that only streams would otherwise never see the venue's clock. */
  async #syncClock(): Promise<void> {
    await this.#venue.syncClock().catch((error: unknown) => {
      const { code, message } = expectedFailure(error);
      if (code === 'auth') throw error;
      this.complete = false;
      this.#warn(`BlinkX's clock could not be read, so market hours may follow this machine's (${code}): ${message}`);
    });
  }

  /** The simulated market never closes, so that a demo works at any hour. */
  #isKnownOpen(key: string): boolean {
    return this.#runtime.demo || this.#trades.isOpen(key, this.now());
  }

  async #askLastTrade(key: string): Promise<void> {
    const trade = await this.#venue.lastTrade(await this.#venue.findInstrument(key));
    if (!trade) return;
    this.#trades.recordTrade(key, trade.time);
    // The price in hand may still be the old close, if the market has only just opened.
    this.#onTick({ key, time: this.now(), price: trade.price, isIdle: !this.#isKnownOpen(key) });
  }

  /** Waits for each key's first price, so that a strategy never reads an empty store by bad luck. */
  async #followAll(keys: string[]): Promise<void> {
    const badKey = keys.find((key) => !PRICE_KEY.test(key));
    if (badKey) throw new CodedError('invalid_input', `${badKey} is not a scrip code and an exchange, like 2885_NSE.`);
    const newKeys = keys.filter((key) => !this.#receivedAt.has(key));
    if (this.#receivedAt.size + newKeys.length > LIMITS.instruments) {
      throw new CodedError('limit_exceeded', `A run follows at most ${LIMITS.instruments} instruments.`);
    }
    for (const key of newKeys) this.#receivedAt.set(key, undefined);
    this.#stream?.subscribe(newKeys);
    const withoutPrice = () => keys.filter((key) => this.#receivedAt.get(key) === undefined);
    const deadline = performance.now() + SNAPSHOT_STEPS * this.#stepMs;
    while (withoutPrice().length > 0 && this.#stream?.isHealthy && performance.now() < deadline) await delay(SPIN_MS);
    await this.#poll(withoutPrice());
    if (withoutPrice().length > 0)
      throw new CodedError('not_found', `BlinkX gave no price for ${withoutPrice().join(', ')}. Check the scrip code.`);
  }

  async #poll(keys: string[]): Promise<void> {
    const found = [];
    for (const key of keys) {
      const instrument = await this.#venue.findInstrument(key).catch((error: unknown) => {
        if (error instanceof CodedError && error.code === 'not_found') return undefined;
        throw error;
      });
      if (instrument) found.push({ key, instrument });
    }
    if (found.length === 0) return;
    const askedAt = performance.now();
    const prices = await this.#venue.lastPrices(found.map(({ instrument }) => instrument));
    for (const [index, { key }] of found.entries()) {
      const isOvertaken = this.#stream?.hasPrice(key) && (this.#receivedAt.get(key) ?? 0) >= askedAt;
      if (!isOvertaken) this.#receivePrice('poll', key, prices[index] ?? 0);
    }
  }

  async #keepPolling(signal: AbortSignal): Promise<void> {
    const isQuiet = (key: string) =>
      !this.#stream?.hasPrice(key) ||
      performance.now() - (this.#receivedAt.get(key) ?? -Infinity) > QUIET_STEPS * this.#stepMs;
    for (;;) {
      await delay(POLL_STEPS * this.#stepMs, undefined, { signal });
      await this.#poll(this.keys().filter(isQuiet)).catch((error: unknown) => this.#warnOrThrow(error));
    }
  }

  /** A failure that may pass becomes a warning. Any other, such as an expired login, ends the run. */
  #warnOrThrow(error: unknown): void {
    if (!(error instanceof CodedError) || error.code === 'auth' || error.code === 'limit_exceeded') throw error;
    this.complete = false;
    this.#warn(`Prices were missed (${error.code}): ${error.message}`);
  }

  #receivePrice(feed: Feed, key: string, price: number): void {
    if (price <= 0 || this.#closedAt) return;
    if (this.staleWarning(key)) this.#warn(`The price of ${key} was stale for a while.`);
    this.#receivedAt.set(key, performance.now());
    this.#trades.recordPrice(feed, key, price, this.now());
    this.#onTick({ key, time: this.now(), price, isIdle: !this.#isKnownOpen(key) });
  }

  #warn(warning: string): void {
    if (this.warnings.size < MAX_WARNINGS) this.warnings.add(warning);
  }
}
