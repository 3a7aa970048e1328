import { MINUTE } from '@marketglass/core/time';
import { isOpenAt, isSameSession } from './sessions.ts';

/** Currencies and commodities keep hours that we do not know, so only a recent trade shows that they are open. */
const keepsOtherHours = (key: string) => /_(NCD|MFO)$/.test(key);
const MAX_TRADE_AGE = MINUTE;

export type Feed = 'stream' | 'poll';

/** Tells which markets are open. The feed repeats the last close at night and on holidays, so a price alone does not. */
export class TradeTracker {
  readonly #prices = { stream: new Map<string, number>(), poll: new Map<string, number>() };
  readonly #tradedAt = new Map<string, number>();

  /** A change in a price shows a trade. Each feed is compared with itself, since two may disagree about a close. */
  recordPrice(feed: Feed, key: string, price: number, now: number): void {
    const before = this.#prices[feed].get(key) ?? price;
    this.#prices[feed].set(key, price);
    if (price !== before) this.recordTrade(key, now);
  }

  recordTrade(key: string, time: number): void {
    this.#tradedAt.set(key, Math.max(time, this.#tradedAt.get(key) ?? time));
  }

  mayBeOpen(key: string, now: number): boolean {
    return keepsOtherHours(key) || isOpenAt(key, now);
  }

  isOpen(key: string, now: number): boolean {
    const tradedAt = this.#tradedAt.get(key) ?? -Infinity;
    return keepsOtherHours(key) ? now - tradedAt <= MAX_TRADE_AGE : isSameSession(key, tradedAt, now);
  }
}
