import { setTimeout as delay } from 'node:timers/promises';
import { currentScope } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import { type BlinkxAccount, isInSession, PRICE_KEY, type PriceStream, streamApi } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import { type Feed, LiveTrading } from './live-trading.ts';
import type { PriceSource, Tick } from './source.ts';

// In backoff steps, of a quarter of a second.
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
  /** When each followed key was last heard of. */
  readonly #heardAt = new Map<string, number | undefined>();
  readonly #trading = new LiveTrading();
  #stream: PriceStream | undefined;
  #onTick: (tick: Tick) => void = () => {};
  #closedAt: number | undefined;

  constructor(venue: BlinkxAccount, runtime: Runtime, firstKeys: string[]) {
    venue.requireKeys();
    this.#venue = venue;
    this.#runtime = runtime;
    this.#firstKeys = firstKeys;
    this.#stepMs = runtime.timing.backoffMs;
  }

  now(): number {
    return this.#closedAt ?? Date.now();
  }

  async start(onTick: (tick: Tick) => void, onFailure: (error: unknown) => void): Promise<void> {
    const { demo, simulatedVenue, settings } = this.#runtime;
    this.#onTick = onTick;
    if (!demo && !isInSession(this.now())) {
      this.warnings.add('The run began outside the hours of NSE and BSE, when orders on them wait for the open.');
    }
    // The simulated venue has no socket, so its feed is polled.
    if (!simulatedVenue || settings.text(streamApi.url.variable)) {
      this.#stream = this.#venue.openPriceStream({
        keys: () => this.keys(),
        onPrice: (key, price) => this.#hear('stream', key, price),
        onWarning: (warning) => this.#warn(warning),
      });
    }
    await this.#followAll(this.#firstKeys).catch((error: unknown) => this.#bear(error));
    this.#keepPolling(currentScope().signal).catch(onFailure);
  }

  keys(): string[] {
    return [...this.#heardAt.keys()];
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
    if (this.staleness(key)) return false;
    if (!this.#isKnownOpen(key) && this.#trading.mayBeOpen(key, this.now())) {
      await this.#askLastTrade(key).catch((error: unknown) => this.#bear(error));
    }
    return this.#isKnownOpen(key);
  }

  staleness(key: string): string | undefined {
    const age = this.now() - (this.#heardAt.get(key) ?? this.now());
    return age > STALE_STEPS * this.#stepMs
      ? `The price of ${key} is stale: ${Math.round(age / SECOND)} s old.`
      : undefined;
  }

  close(): void {
    this.#closedAt = this.now();
    this.#stream?.close();
  }

  /** The simulated market never closes, so that a demo works at any hour. */
  #isKnownOpen(key: string): boolean {
    return this.#runtime.demo || this.#trading.isOpen(key, this.now());
  }

  async #askLastTrade(key: string): Promise<void> {
    const trade = await this.#venue.lastTrade(await this.#venue.findInstrument(key));
    if (!trade) return;
    this.#trading.noteTrade(key, trade.time);
    // The price in hand may still be the old close, if the market has only just opened.
    this.#onTick({ key, time: this.now(), price: trade.price, isIdle: !this.#isKnownOpen(key) });
  }

  /** Waits for each key's first price, so that a strategy never reads an empty store by bad luck. */
  async #followAll(keys: string[]): Promise<void> {
    const odd = keys.find((key) => !PRICE_KEY.test(key));
    if (odd) throw new CodedError('invalid_input', `${odd} is not a scrip code and an exchange, like 2885_NSE.`);
    const fresh = keys.filter((key) => !this.#heardAt.has(key));
    if (this.#heardAt.size + fresh.length > LIMITS.instruments) {
      throw new CodedError('limit_exceeded', `A run follows at most ${LIMITS.instruments} instruments.`);
    }
    for (const key of fresh) this.#heardAt.set(key, undefined);
    this.#stream?.subscribe(fresh);
    const unheard = () => keys.filter((key) => this.#heardAt.get(key) === undefined);
    const deadline = performance.now() + SNAPSHOT_STEPS * this.#stepMs;
    while (unheard().length > 0 && this.#stream?.isHealthy && performance.now() < deadline) await delay(SPIN_MS);
    await this.#poll(unheard());
    if (unheard().length > 0)
      throw new CodedError('not_found', `BlinkX gave no price for ${unheard().join(', ')}. Check the scrip code.`);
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
    const askedAt = Date.now();
    const prices = await this.#venue.lastPrices(found.map(({ instrument }) => instrument));
    for (const [index, { key }] of found.entries()) {
      const isOvertaken = this.#stream?.hasPrice(key) && (this.#heardAt.get(key) ?? 0) >= askedAt;
      if (!isOvertaken) this.#hear('poll', key, prices[index] ?? 0);
    }
  }

  async #keepPolling(signal: AbortSignal): Promise<void> {
    const isQuiet = (key: string) =>
      !this.#stream?.hasPrice(key) || Date.now() - (this.#heardAt.get(key) ?? 0) > QUIET_STEPS * this.#stepMs;
    for (;;) {
      await delay(POLL_STEPS * this.#stepMs, undefined, { signal });
      await this.#poll(this.keys().filter(isQuiet)).catch((error: unknown) => this.#bear(error));
    }
  }

  /** A run outlives a failure that may pass, but not a dead session. */
  #bear(error: unknown): void {
    if (!(error instanceof CodedError) || error.code === 'auth' || error.code === 'limit_exceeded') throw error;
    this.complete = false;
    this.#warn(`Prices were missed (${error.code}): ${error.message}`);
  }

  #hear(feed: Feed, key: string, price: number): void {
    if (price <= 0 || this.#closedAt) return;
    if (this.staleness(key)) this.#warn(`The price of ${key} was stale for a while.`);
    this.#heardAt.set(key, Date.now());
    this.#trading.notePrice(feed, key, price, this.now());
    this.#onTick({ key, time: Date.now(), price, isIdle: !this.#isKnownOpen(key) });
  }

  #warn(warning: string): void {
    if (this.warnings.size < MAX_WARNINGS) this.warnings.add(warning);
  }
}
