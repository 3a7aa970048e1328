import { subtract, sum, toCents } from '@marketglass/core/decimal';
import type { Tick } from '../prices/source.ts';
import { ChargeBook } from './charges.ts';
import { blockedBy } from './margin.ts';
import { type BrokerSettings, type Fill, isDelivery, type PaperOrder } from './model.ts';
import { Position, plus, type RoundTrip } from './position.ts';
import { ProfitCurve } from './profit-curve.ts';

/** Where no balance is given, equity and `margins()` start from ten lakh rupees. */
const NOMINAL_BALANCE = 1_000_000;

/** A paper account's positions, charges and funds. */
export class Account {
  readonly fills: Fill[] = [];
  readonly roundTrips: RoundTrip[] = [];
  readonly lastTicks = new Map<string, Tick>();
  readonly curve = new ProfitCurve();
  readonly startingBalance: number;
  readonly #settings: BrokerSettings;
  readonly #charges: ChargeBook;
  readonly #positions = new Map<string, Position>();
  /** The price at which each pending order blocks funds. */
  readonly #reserved = new Map<PaperOrder, number>();
  /** By price key, over all products, so that a tick revalues the account in one step. */
  readonly #netQuantities = new Map<string, number>();
  #netProfit = 0;

  constructor(settings: BrokerSettings) {
    this.#settings = settings;
    this.#charges = new ChargeBook(settings);
    this.startingBalance = settings.startingBalance ?? NOMINAL_BALANCE;
  }

  /** Those that have traded. */
  get positions(): Position[] {
    return [...this.#positions.values()].filter(({ days }) => days.length > 0);
  }

  lastPriceOf({ instrument }: Position): number {
    return this.lastTicks.get(instrument.key)?.price ?? 0;
  }

  positionOf({ instrument, state: { terms } }: PaperOrder): Position {
    const name = `${instrument.key} ${terms.product}`;
    const position = this.#positions.get(name) ?? new Position(instrument, terms.product, terms.symbol);
    this.#positions.set(name, position);
    return position;
  }

  profit() {
    const { positions } = this;
    const realized = sum(positions.map((position) => position.realized));
    const unrealized = sum(positions.map((position) => position.unrealizedAt(this.lastPriceOf(position))));
    const gross = sum([realized, unrealized]);
    const charges = this.#charges.total;
    return { realized, unrealized, gross, charges, net: subtract(gross, charges) };
  }

  /** An open loss on what is not paid for in full takes up funds, while an open profit frees none. */
  funds() {
    const { realized, charges } = this.profit();
    const positions = [...this.#positions.values()];
    const onMargin = positions.filter(
      ({ product, instrument, quantity }) => !isDelivery(product) && !(instrument.kind === 'option' && quantity > 0),
    );
    const openLoss = Math.max(0, -sum(onMargin.map((position) => position.unrealizedAt(this.lastPriceOf(position)))));
    const blocked = blockedBy(positions);
    const cash = toCents(sum([this.startingBalance, realized, -charges]));
    const used = toCents(blocked.total + openLoss);
    return { cash, blocked, openLoss, used, free: subtract(cash, used) };
  }

  mark(tick: Tick): void {
    const quantity = this.#netQuantities.get(tick.key);
    if (quantity) this.#netProfit += quantity * (tick.price - (this.lastTicks.get(tick.key)?.price ?? tick.price));
    this.lastTicks.set(tick.key, tick);
  }

  /** Adds the present profit to the curve. */
  sample(time: number): void {
    this.curve.add(time, this.#netProfit);
  }

  /** Blocks the holdings or funds that an order needs at `price`. If they are lacking, blocks nothing and says why. */
  reserve(order: PaperOrder, price: number): string | undefined {
    const lack = this.#lackOfHoldings(order) ?? this.#lackOfFunds(order, price);
    if (!lack) this.forceReserve(order, price);
    return lack;
  }

  forceReserve(order: PaperOrder, price: number): void {
    const { side, quantity } = order.state.terms;
    const { pending } = this.positionOf(order);
    pending[side] = plus(pending[side], quantity, price);
    this.#reserved.set(order, price);
  }

  /** Frees what an order blocks, and returns the price at which it did so. */
  release(order: PaperOrder): number | undefined {
    const price = this.#reserved.get(order);
    if (price === undefined) return undefined;
    const { side, quantity } = order.state.terms;
    const { pending } = this.positionOf(order);
    pending[side] = plus(pending[side], -quantity, price);
    this.#reserved.delete(order);
    return price;
  }

  record(order: PaperOrder, price: number, time: number, isSquareOff = false): Fill {
    const fill = draftFill(order, price, time, isSquareOff);
    const position = this.positionOf(order);
    const { key } = order.instrument;
    const before = position.quantity;
    const begun = position.record(fill);
    if (begun) this.roundTrips.push(begun);
    this.fills.push(fill);
    this.#charges.charge(fill);
    this.#netQuantities.set(key, (this.#netQuantities.get(key) ?? 0) + position.quantity - before);
    this.#netProfit = this.profit().net;
    return fill;
  }

  #lackOfHoldings(order: PaperOrder): string | undefined {
    const { side, quantity, product, symbol } = order.state.terms;
    if (!this.#settings.hasRules || side === 'buy' || !isDelivery(product)) return undefined;
    const { quantity: held, pending } = this.positionOf(order);
    if (quantity <= held - pending.sell.quantity) return undefined;
    const offered = pending.sell.quantity > 0 ? `, of which open orders already offer ${pending.sell.quantity}` : '';
    const holding = `${held} ${symbol} held under ${product.toUpperCase()}${offered}`;
    return `Insufficient holdings to sell ${quantity}: ${holding}. Only MIS can sell shares short.`;
  }

  #lackOfFunds(order: PaperOrder, price: number): string | undefined {
    if (!this.#settings.hasRules || this.#settings.startingBalance === undefined) return undefined;
    const { free, blocked } = this.funds();
    this.forceReserve(order, price);
    const margin = toCents(blockedBy([...this.#positions.values()]).total - blocked.total);
    this.release(order);
    if (margin <= 0) return undefined;
    const needed = sum([margin, this.#charges.estimate(draftFill(order, price, order.state.time, false))]);
    return needed > free
      ? `Insufficient funds: it needs ₹${needed} with its charges, and ₹${free} is free.`
      : undefined;
  }
}

function draftFill(
  { id, instrument, state: { terms } }: PaperOrder,
  price: number,
  time: number,
  isSquareOff: boolean,
): Fill {
  // A contract's charges are the same however long it is held, and an MIS position never outlasts its day.
  const intradayQuantity = instrument.kind !== 'share' || terms.product === 'mis' ? terms.quantity : 0;
  return { orderId: id, instrument, terms, time, price, isSquareOff, intradayQuantity, charges: {}, fee: 0 };
}
