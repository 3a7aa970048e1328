import { expectedFailure } from '@marketglass/core/call-scope';
import type { Order } from '@marketglass/markets/model/order';
import { priceKey } from '@marketglass/venue-blinkx';
import type { Ahead, PriceSource, Tick } from '../prices/source.ts';
import { type Costs, PaperBroker } from './paper-broker.ts';
import { type OrderKeywords, readTicket, type Ticket } from './ticket.ts';

const MAX_WARNINGS = 30;
const MAX_AHEAD = 256;

/** A reason that the strategy is told, as opposed to a failure that ends the run. */
function reasonOf(error: unknown): string {
  const { code, message } = expectedFailure(error);
  if (code === 'auth') throw error;
  return message;
}

const keyOf = (code: string, exchange: string) => priceKey(code.trim(), exchange.trim().toUpperCase());

/** What a strategy's names do, on the server's side of the sandbox. */
export class Desk {
  readonly broker: PaperBroker;
  readonly #source: PriceSource;
  readonly #findKey: (ticket: Ticket) => Promise<string>;
  /** The venue has no known message for this, so the store just stops being told. */
  readonly #unsubscribed = new Set<string>();
  #news: Record<string, number> = {};
  #aheadCount = 1;

  constructor(source: PriceSource, costs: Costs, findKey: (ticket: Ticket) => Promise<string>) {
    this.broker = new PaperBroker(costs);
    this.#source = source;
    this.#findKey = findKey;
  }

  onTick(tick: Tick): void {
    this.broker.onTick(tick);
    if (!this.#unsubscribed.has(tick.key)) this.#news[tick.key] = tick.price;
  }

  /** The changes to `LTP_STORE` since it was last told. */
  takeNews(): Record<string, number> {
    const news = this.#news;
    this.#news = {};
    return news;
  }

  /** More of them each time, for as long as the strategy does nothing but wait. */
  pricesAhead(): Ahead | undefined {
    this.#aheadCount = Math.min(2 * this.#aheadCount, MAX_AHEAD);
    const ahead = this.#source.ahead?.(this.#aheadCount);
    return ahead && { ...ahead, ticks: ahead.ticks.filter(([, key]) => !this.#unsubscribed.has(key)) };
  }

  async subscribe(code: string, exchange: string) {
    this.#aheadCount = 1;
    const key = keyOf(code, exchange);
    try {
      await this.#source.follow(key);
    } catch (error) {
      const message = reasonOf(error);
      this.#source.complete = false;
      if (this.#source.warnings.size < MAX_WARNINGS) this.#source.warnings.add(message);
      return { status: 'error', message };
    }
    const last = this.broker.lastPrices.get(key);
    if (this.#unsubscribed.delete(key) && last !== undefined) this.#news[key] = last;
    return { status: 'ok', key };
  }

  unsubscribe(code: string, exchange: string) {
    this.#aheadCount = 1;
    const key = keyOf(code, exchange);
    if (this.#source.keys().includes(key)) this.#unsubscribed.add(key);
    return { status: 'ok', key };
  }

  async placeOrder(keywords: OrderKeywords) {
    this.#aheadCount = 1;
    const { id, status, averagePrice, extra } = await this.#place(keywords);
    const outcome = { order_status: status, average_price: averagePrice, message: extra?.message ?? null };
    return {
      status: status === 'rejected' ? 'error' : 'success',
      order_id: id,
      ...outcome,
      data: { order_id: id },
      paper: true,
    };
  }

  async #place(keywords: OrderKeywords): Promise<Order> {
    try {
      const ticket = readTicket(keywords);
      const key = await this.#findKey(ticket);
      await this.#source.follow(key);
      const isTrading = await this.#source.isTrading(key);
      return this.broker.place(ticket, key, this.#source.now(), isTrading);
    } catch (error) {
      return this.broker.reject(keywords, reasonOf(error), this.#source.now());
    }
  }
}
