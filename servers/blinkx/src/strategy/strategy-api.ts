import { expectedFailure } from '@marketglass/core/call-scope';
import type { Order } from '@marketglass/markets/model/order';
import { priceKey } from '@marketglass/venue-blinkx';
import type { PrefetchedPrices, PriceSource, Tick } from '../prices/source.ts';
import { type OrderKeywords, type OrderRequest, parseOrder } from './order-request.ts';
import { type Costs, PaperBroker } from './paper-broker.ts';

const MAX_WARNINGS = 30;
const MAX_PREFETCH_COUNT = 256;

/** The message that the strategy is given for an error. An expired login is thrown instead, and ends the run. */
function reasonOf(error: unknown): string {
  const { code, message } = expectedFailure(error);
  if (code === 'auth') throw error;
  return message;
}

const keyOf = (code: string, exchange: string) => priceKey(code.trim(), exchange.trim().toUpperCase());

/** The server's side of what a strategy can use: `LTP_STORE`, `subscribe`, `unsubscribe` and `func_place_order`. */
export class StrategyApi {
  readonly broker: PaperBroker;
  readonly #source: PriceSource;
  readonly #findKey: (request: OrderRequest) => Promise<string>;
  /** BlinkX has no known message to unsubscribe, so these keys are only left out of the updates to `LTP_STORE`. */
  readonly #unsubscribed = new Set<string>();
  #priceUpdates: Record<string, number> = {};
  #prefetchCount = 1;

  constructor(source: PriceSource, costs: Costs, findKey: (request: OrderRequest) => Promise<string>) {
    this.broker = new PaperBroker(costs);
    this.#source = source;
    this.#findKey = findKey;
  }

  onTick(tick: Tick): void {
    this.broker.onTick(tick);
    if (!this.#unsubscribed.has(tick.key)) this.#priceUpdates[tick.key] = tick.price;
  }

  /** Returns the changes to `LTP_STORE` since the last call. */
  takePriceUpdates(): Record<string, number> {
    const priceUpdates = this.#priceUpdates;
    this.#priceUpdates = {};
    return priceUpdates;
  }

  /** A replay's next prices. The batch doubles each time, for as long as the strategy only waits. */
  prefetchPrices(): PrefetchedPrices | undefined {
    this.#prefetchCount = Math.min(2 * this.#prefetchCount, MAX_PREFETCH_COUNT);
    const batch = this.#source.prefetch?.(this.#prefetchCount);
    return batch && { ...batch, ticks: batch.ticks.filter(([, key]) => !this.#unsubscribed.has(key)) };
  }

  async subscribe(code: string, exchange: string) {
    this.#prefetchCount = 1;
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
    if (this.#unsubscribed.delete(key) && last !== undefined) this.#priceUpdates[key] = last;
    return { status: 'ok', key };
  }

  unsubscribe(code: string, exchange: string) {
    this.#prefetchCount = 1;
    const key = keyOf(code, exchange);
    if (this.#source.keys().includes(key)) this.#unsubscribed.add(key);
    return { status: 'ok', key };
  }

  async placeOrder(keywords: OrderKeywords) {
    this.#prefetchCount = 1;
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
      const request = parseOrder(keywords);
      const key = await this.#findKey(request);
      await this.#source.follow(key);
      const isTrading = await this.#source.isTrading(key);
      return this.broker.place(request, key, this.#source.now(), isTrading);
    } catch (error) {
      return this.broker.reject(keywords, reasonOf(error), this.#source.now());
    }
  }
}
