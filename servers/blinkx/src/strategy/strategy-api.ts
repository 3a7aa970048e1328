import { expectedFailure } from '@marketglass/core/call-scope';
import { priceKey } from '@marketglass/venue-blinkx';
import { type BrokerSettings, type PaperOrder, Refusal } from '../broker/model.ts';
import { type Keywords, parseOrder } from '../broker/order-request.ts';
import { PaperBroker, type RefusedOrder } from '../broker/paper-broker.ts';
import type { PriceSource, Tick } from '../prices/source.ts';
import { Sdk } from '../sdk/sdk.ts';
import type { Instruments } from './instruments.ts';
import { orderOf } from './run-rows.ts';

const MAX_WARNINGS = 30;

/** The message that the strategy is given for an error. An expired login is thrown instead, and ends the run. */
function reasonOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  const { code, message } = expectedFailure(error);
  if (code === 'auth') throw error;
  return message;
}

const keyOf = (code: string, exchange: string) => priceKey(code.trim(), exchange.trim().toUpperCase());

/** The server's side of what a strategy can use: `LTP_STORE`, `subscribe`, `unsubscribe`, `func_place_order` and `broker`. */
export class StrategyApi {
  readonly broker: PaperBroker;
  readonly sdk: Sdk;
  readonly instruments: Instruments;
  readonly #source: PriceSource;
  /** BlinkX has no known message to unsubscribe, so these keys are only left out of the updates to `LTP_STORE`. */
  readonly #unsubscribed = new Set<string>();
  #priceUpdates: Record<string, number> = {};

  constructor(source: PriceSource, settings: BrokerSettings, instruments: Instruments) {
    this.broker = new PaperBroker(settings, (key) => source.staleWarning(key) !== undefined);
    this.sdk = new Sdk(this.broker, source, instruments);
    this.instruments = instruments;
    this.#source = source;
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

  async subscribe(code: string, exchange: string) {
    const key = keyOf(code, exchange);
    try {
      await this.#source.follow(key);
    } catch (error) {
      const message = reasonOf(error);
      this.#source.complete = false;
      if (this.#source.warnings.size < MAX_WARNINGS) this.#source.warnings.add(message);
      return { status: 'error', message };
    }
    const last = this.broker.account.lastTicks.get(key);
    if (this.#unsubscribed.delete(key) && last) this.#priceUpdates[key] = last.price;
    return { status: 'ok', key };
  }

  unsubscribe(code: string, exchange: string) {
    const key = keyOf(code, exchange);
    if (this.#source.keys().includes(key)) this.#unsubscribed.add(key);
    return { status: 'ok', key };
  }

  async placeOrder(keywords: Keywords) {
    const { id, status, averagePrice, extra } = orderOf(await this.#place(keywords));
    const outcome = { order_status: status, average_price: averagePrice, message: extra?.message ?? null };
    return {
      status: status === 'rejected' ? 'error' : 'success',
      order_id: id,
      ...outcome,
      data: { order_id: id },
      paper: true,
    };
  }

  async #place(keywords: Keywords): Promise<PaperOrder | RefusedOrder> {
    try {
      const request = parseOrder(keywords);
      const instrument = await this.instruments.follow(request.symbol, request.exchange);
      const isTrading = await this.#source.isTrading(instrument.key);
      // Daily prices show a close only once the market has shut, so an order on one can only be for the next open.
      const isDaily = this.broker.account.lastTicks.get(instrument.key)?.isDaily;
      const variety = isDaily && !isTrading && keywords.variety === undefined ? 'amo' : request.variety;
      return this.broker.place({ ...request, variety }, instrument, { time: this.#source.now(), isTrading });
    } catch (error) {
      return this.broker.recordRefusal(keywords, reasonOf(error), this.#source.now());
    }
  }
}
