import { invalidInput } from '@marketglass/core/errors';
import type { Exits } from './exits.ts';
import { MAX_EXIT_ORDERS, refuseOver } from './limits.ts';
import type { Market } from './market.ts';
import type { OrderBook } from './order-book.ts';
import type { CloseCall, ExitCall, Order, OrderCall } from './orders.ts';
import { opposite, remainder, tidy } from './rounding.ts';

function checkQuantity(name: string, value: number): void {
  if (value < 0) throw invalidInput(`${name} is ${value}, and must not be negative.`);
}

/** Turns a script's calls into pending orders. */
export class Commands {
  ordersPlaced = 0;
  /** The exits called in this calculation. They also cover an entry that is placed later in it. */
  private readonly recentExits: ExitCall[] = [];
  private readonly market: Market;
  private readonly book: OrderBook;
  private readonly exits: Exits;
  private readonly firstOrderBar: number;

  constructor(market: Market, book: OrderBook, exits: Exits, firstOrderBar: number) {
    this.market = market;
    this.book = book;
    this.exits = exits;
    this.firstOrderBar = firstOrderBar;
  }

  endCalculation(): void {
    while (this.recentExits.length > 0) this.recentExits.pop();
  }

  /** `strategy.entry` and `strategy.order`. */
  place(call: OrderCall): void {
    if (!this.isTrading()) return;
    checkQuantity('qty', call.quantity);
    const earlier = this.book.orders.get(call.id);
    if (earlier) this.book.remove(earlier);
    const order = this.createOrder(call);
    if (!order) return;

    if (earlier?.exits && earlier.side === order.side) {
      for (const exit of earlier.exits.values()) this.book.addWaitingExit(order, exit);
    }
    this.market.budget.spend(this.recentExits.length);
    for (const exit of this.recentExits) {
      if (exit.fromEntry === call.id) this.book.addWaitingExit(order, exit);
    }
    this.book.add(order);
    this.ordersPlaced++;
  }

  exit(call: ExitCall): void {
    if (!this.isTrading()) return;
    checkQuantity('qty', call.quantity);
    checkQuantity('qty_percent', call.percent);
    this.exits.apply(call);
    const { orders } = this.book;
    if (call.fromEntry !== '') {
      this.recentExits.push(call);
      refuseOver(this.recentExits.length, MAX_EXIT_ORDERS, 'exit orders');
      const order = orders.get(call.fromEntry);
      if (order) this.book.addWaitingExit(order, call);
    } else if (orders.size > 0) {
      for (const order of orders.values()) this.book.addWaitingExit(order, call);
    }
  }

  /** `strategy.close` and `strategy.close_all`. They cover only the entries that have already filled. */
  close(call: CloseCall): void {
    const { account, grid, budget } = this.market;
    if (account.size === 0) return;
    checkQuantity('qty', call.quantity);
    checkQuantity('qty_percent', call.percent);
    let held = Math.abs(account.size);
    let trades = account.openTrades.length;
    if (call.entryId !== undefined) {
      const entries = this.exits.entriesOf(call.entryId);
      if (entries.length === 0) return;
      budget.spend(entries.length);
      held = 0;
      for (const entry of entries) held += entry.unclosed;
      trades = entries.length;
    }
    const wanted = Number.isNaN(call.quantity) ? (held * call.percent) / 100 : call.quantity;
    const isWhole = remainder(held, wanted) === 0;
    const quantity = isWhole ? held : grid.lots(wanted);
    if (quantity === 0) return;
    this.book.queue.addClose({
      kind: 'close',
      call,
      side: opposite(account.side),
      quantity,
      trades: isWhole ? trades : 0,
    });
    this.ordersPlaced++;
  }

  cancel(id: string): void {
    const order = this.book.orders.get(id);
    if (order) this.book.remove(order);
    this.exits.cancel(id);
    this.book.cancelWaitingExit(id);
    this.market.budget.spend(this.recentExits.length);
    for (let index = this.recentExits.length - 1; index >= 0; index--) {
      if (this.recentExits[index]!.id === id) this.recentExits.splice(index, 1);
    }
  }

  cancelAll(): void {
    this.book.clear();
    this.exits.cancelAll();
    this.endCalculation();
  }

  private isTrading(): boolean {
    return this.market.bar >= this.firstOrderBar && !this.market.risk.isHalted;
  }

  /** The order for a call, or undefined if a rule leaves nothing of it. */
  private createOrder(call: OrderCall): Order | undefined {
    const { market } = this;
    const { settings, grid, risk, margin } = market;
    const { side } = call;
    const isEntry = call.command === 'entry';
    const projected = this.book.queue.project();
    const held = Math.max(0, side * projected.size);
    const opposed = Math.max(0, -side * projected.size);
    if (isEntry && held > 0 && projected.trades >= settings.pyramiding) return undefined;

    const stop = grid.tickToward(side, call.stop);
    const limit = grid.tickToward(opposite(side), call.limit);
    const isMarket = Number.isNaN(stop) && Number.isNaN(limit);
    const price = market.marketPrice(side);
    const hasDefaultSize = Number.isNaN(call.quantity);
    const expectedPrice = isMarket ? price : grid.price(Number.isNaN(limit) ? stop : limit);
    let quantity = hasDefaultSize ? market.defaultQuantity(expectedPrice) : grid.lots(call.quantity);
    let isSizedAtFill = hasDefaultSize && !isMarket;

    if (isEntry && risk.allowedSide === opposite(side)) {
      quantity = 0;
      isSizedAtFill = false;
    } else if (quantity === 0 && call.quantity !== 0) {
      market.unaffordableEntries++;
      market.undersizedEntries++;
    } else if (isEntry && isMarket) {
      quantity = Math.min(quantity, remainder(risk.maxPositionSize, held));
      if (quantity > 0 && !margin.affords(side, tidy(held + quantity), price)) {
        market.unaffordableEntries++;
        quantity = 0;
      }
    }
    // An entry that may open nothing still closes the opposite position.
    const reversal = isEntry ? opposed : 0;
    if (quantity === 0 && reversal === 0) return undefined;
    const sequence = market.sequence++;
    return {
      kind: 'order',
      call,
      side,
      sequence,
      quantity,
      isSizedAtFill,
      reversal,
      limit,
      stop,
      trigger: undefined,
      exits: undefined,
    };
  }
}
