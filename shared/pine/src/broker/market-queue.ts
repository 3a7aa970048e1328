import type { Market } from './market.ts';
import type { CloseOrder, Order } from './orders.ts';
import { remainder, tidy } from './rounding.ts';

type MarketOrder = Order | CloseOrder;

/** The position as it will be once the queued orders have filled. */
interface Projection {
  size: number;
  trades: number;
}

function advance(position: Projection, order: MarketOrder): void {
  const { side, quantity } = order;
  if (position.size * side >= 0) {
    if (order.kind === 'close') return;
    position.size = tidy(position.size + side * quantity);
    position.trades++;
  } else if (order.kind === 'close') {
    position.size = -side * remainder(Math.abs(position.size), quantity);
    position.trades = position.size === 0 ? 0 : Math.max(1, position.trades - order.trades);
  } else {
    position.size = order.call.command === 'entry' ? side * quantity : tidy(position.size + side * quantity);
    if (position.size * side >= 0) position.trades = position.size === 0 ? 0 : 1;
  }
}

const isImmediate = (order: MarketOrder): order is CloseOrder => order.kind === 'close' && order.call.immediately;

/** The market orders that wait for the next tick, in the order that they were placed. */
export class MarketQueue {
  private orders: MarketOrder[] = [];
  private readonly projection: Projection = { size: 0, trades: 0 };
  /** How many of the orders the projection has taken in. */
  private projected = 0;
  private readonly market: Market;

  constructor(market: Market) {
    this.market = market;
  }

  get isEmpty(): boolean {
    return this.orders.length === 0;
  }

  add(order: Order): void {
    this.orders.push(order);
  }

  /** Adds a closing order, in place of any for the same entries. */
  addClose(order: CloseOrder): void {
    this.market.budget.spend(this.orders.length);
    const { entryId } = order.call;
    const earlier = this.orders.findIndex((other) => other.kind === 'close' && other.call.entryId === entryId);
    if (earlier < 0) this.orders.push(order);
    else {
      this.orders[earlier] = order;
      this.projected = 0;
    }
  }

  remove(order: Order): void {
    if (this.isEmpty) return;
    this.market.budget.spend(this.orders.length);
    const index = this.orders.indexOf(order);
    if (index < 0) return;
    this.orders.splice(index, 1);
    this.projected = 0;
  }

  takeAll(): MarketOrder[] {
    const { orders } = this;
    this.orders = [];
    this.projected = 0;
    return orders;
  }

  takeImmediateCloses(): CloseOrder[] {
    const closes = this.orders.filter(isImmediate);
    if (closes.length > 0) this.orders = this.takeAll().filter((order) => !isImmediate(order));
    return closes;
  }

  /** TradingView sizes a reversal and applies `pyramiding` when an entry is placed, and counts the orders ahead of it. */
  project(): Readonly<Projection> {
    const { projection, orders } = this;
    if (this.projected === 0) {
      projection.size = this.market.account.size;
      projection.trades = this.market.account.openTrades.length;
    }
    while (this.projected < orders.length) advance(projection, orders[this.projected++]!);
    return projection;
  }
}
