import { expectedFailure } from '@marketglass/core/call-scope';
import { istMidnight } from '@marketglass/venue-blinkx';
import { type PaperInstrument, Refusal } from '../broker/model.ts';
import { type Keywords, parseOrder, readVariety } from '../broker/order-request.ts';
import type { PaperBroker } from '../broker/paper-broker.ts';
import type { PriceSource } from '../prices/source.ts';
import type { QuoteCall, SdkCall } from '../sandbox/messages.ts';
import type { Instruments } from '../strategy/instruments.ts';
import { quoteReply, readHistoryRange, zonedTime } from './market-data.ts';
import { orderHistory, todaysOrders, tradeReply } from './order-replies.ts';
import { holdingsReply, marginsReply, positionsReply } from './portfolio-replies.ts';

const MAX_NOTES = 10;
const CALLERS_FAULTS = ['invalid_input', 'not_found', 'limit_exceeded'];

/** As on the wire: the data, or the name of the exception that Python then raises. */
type Reply = { data: unknown } | { error_type: string; message: string };

/** The server's side of the strategy's `broker` object. */
export class Sdk {
  /** What the run's result should say about these calls. */
  readonly notes = new Set<string>();
  /** The calls that raised an exception, which the strategy may have caught. */
  readonly failures = { count: 0, first: '' };
  readonly #broker: PaperBroker;
  readonly #source: PriceSource;
  readonly #instruments: Instruments;
  /** The closes before `midnight`, which are kept because a live run has to ask the venue for them. */
  #closes = { midnight: Number.NaN, byKey: new Map<string, number>() };

  constructor(broker: PaperBroker, source: PriceSource, instruments: Instruments) {
    this.#broker = broker;
    this.#source = source;
    this.#instruments = instruments;
  }

  call(name: SdkCall, args: Keywords): Promise<Reply> {
    return this.#replyTo(name, () => this.#answer(name, args));
  }

  /** An instrument that is unknown is left out of the reply, as at Kite. */
  quotes(name: QuoteCall, spellings: string[]): Promise<Reply> {
    return this.#replyTo(name, async () => {
      const found: { spelling: string; instrument: PaperInstrument }[] = [];
      for (const spelling of spellings) {
        try {
          found.push({ spelling, instrument: await this.#instruments.follow(spelling) });
        } catch (error) {
          const { code, message } = expectedFailure(error);
          if (code !== 'invalid_input' && code !== 'not_found') throw error;
          this.#note(`${name}() left an instrument out of its reply. ${message}`);
        }
      }
      const keys = found.map(({ instrument }) => instrument.key);
      const days = name === 'ltp' || keys.length === 0 ? [] : await this.#source.days(keys);
      if (days.some(({ previousClose }) => !previousClose)) {
        this.#note('ohlc.close was 0 in a quote, since the prices hold no close from the day before.');
      }
      const entries = found.flatMap(({ spelling, instrument }, index) => {
        const last = this.#broker.account.lastTicks.get(instrument.key);
        return last ? [[spelling, quoteReply(name, instrument, last, days[index] ?? {}, this.#source.now())]] : [];
      });
      return Object.fromEntries(entries);
    });
  }

  async #replyTo(name: string, work: () => Promise<unknown>): Promise<Reply> {
    try {
      this.#broker.advanceTo(this.#source.now());
      return { data: await work() };
    } catch (error) {
      const failure = this.#failureOf(error);
      if (this.failures.count++ === 0) this.failures.first = `${name}: ${failure.message}`;
      return failure;
    }
  }

  /** An expired login is thrown instead, and ends the run. */
  #failureOf(error: unknown) {
    if (error instanceof Refusal) return { error_type: error.exception, message: error.message };
    const { code, message } = expectedFailure(error);
    if (code === 'auth') throw error;
    if (CALLERS_FAULTS.includes(code)) return { error_type: 'InputException', message };
    this.#source.complete = false;
    return { error_type: code === 'bad_reply' ? 'DataException' : 'NetworkException', message };
  }

  async #answer(name: SdkCall, args: Keywords): Promise<unknown> {
    const broker = this.#broker;
    const { account } = broker;
    const id = String(args.order_id);
    switch (name) {
      case 'place_order':
        return this.#place(args);
      case 'modify_order':
        readVariety(args.variety);
        broker.modify(id, args, await this.#momentFor(broker.find(id).instrument));
        return id;
      case 'cancel_order':
        readVariety(args.variety);
        broker.cancel(id, this.#source.now());
        return id;
      case 'orders':
        return todaysOrders(broker.orders, this.#source.now());
      case 'order_history':
        return orderHistory(broker.find(id));
      case 'trades': {
        const midnight = istMidnight(this.#source.now());
        return account.fills.filter(({ time }) => time >= midnight).map(tradeReply);
      }
      case 'order_trades': {
        const { fill } = broker.find(id);
        return fill ? [tradeReply(fill)] : [];
      }
      case 'positions':
      case 'holdings': {
        const closes = await this.#previousCloses();
        return (name === 'positions' ? positionsReply : holdingsReply)(account, this.#source.now(), closes);
      }
      case 'margins':
        if (broker.settings.startingBalance === undefined) {
          this.#note(`margins() started from ₹${account.startingBalance}, since no starting_balance was given.`);
        }
        return marginsReply(account);
      case 'historical_data':
        return this.#history(args);
    }
  }

  async #place(args: Keywords): Promise<string> {
    const missing = ['variety', 'exchange', 'product', 'order_type'].find((name) => args[name] === undefined);
    if (missing) throw new Refusal(`${missing} is required.`);
    const request = parseOrder(args);
    const instrument = await this.#instruments.follow(request.symbol, request.exchange);
    const { id } = this.#broker.place(request, instrument, await this.#momentFor(instrument));
    if (this.#broker.settings.hasRules && request.limit === null) {
      this.#note(
        "BlinkX's API documents only LIMIT and SL orders, so it may refuse this run's MARKET and SL-M orders.",
      );
    }
    return id;
  }

  async #history(args: Keywords) {
    const range = readHistoryRange(args);
    const key = await this.#instruments.keyOfToken(String(args.instrument_token));
    const candles = await this.#source.history(key, range);
    return candles.map(([time, open, high, low, close, volume]) => [
      zonedTime(time),
      open,
      high,
      low,
      close,
      volume || 0,
    ]);
  }

  async #momentFor({ key }: PaperInstrument) {
    const isTrading = await this.#source.isTrading(key);
    return { time: this.#source.now(), isTrading };
  }

  /** Only what is carried from an earlier day needs that day's close. */
  async #previousCloses(): Promise<Map<string, number>> {
    const now = this.#source.now();
    const midnight = istMidnight(now);
    if (this.#closes.midnight !== midnight) this.#closes = { midnight, byKey: new Map() };
    const { byKey } = this.#closes;
    const { positions, lastTicks } = this.#broker.account;
    for (const { instrument } of positions.filter((position) => position.dayOf(now).opening.quantity !== 0)) {
      const { key } = instrument;
      if (byKey.has(key)) continue;
      const last = lastTicks.get(key);
      const close = last && last.time < midnight ? last.price : (await this.#source.days([key]))[0]?.previousClose;
      if (close) byKey.set(key, close);
    }
    return byKey;
  }

  #note(note: string): void {
    if (this.notes.size < MAX_NOTES) this.notes.add(note);
  }
}
