import { takeProfitLevel, trailingStop } from './bracket-levels.ts';
import type { Execution } from './execution.ts';
import type { Exits } from './exits.ts';
import type { Market } from './market.ts';
import { type OrderBook, ocaKey } from './order-book.ts';
import type { Bracket, Order, OrderCall, Trigger } from './orders.ts';
import { remainder, type Side } from './rounding.ts';

/** At one price, buys fill before sells, and then older orders before newer ones. */
const byPriority = ({ owner: one }: Trigger, { owner: other }: Trigger) =>
  other.side - one.side || one.sequence - other.sequence;

/** Such an order does not fill at its stop, so its OCA group can still cancel it there. */
const isStopLimit = ({ kind, stop, limit }: Order | Bracket) =>
  kind === 'order' && !Number.isNaN(stop) && !Number.isNaN(limit);

/** Moves the price, and fills the orders that it meets. */
export class Matching {
  /** The orders that fill at the current moment. Their OCA groups can no longer stop them. */
  private readonly due = new Set<Order | Bracket>();
  private readonly market: Market;
  private readonly book: OrderBook;
  private readonly exits: Exits;
  private readonly execution: Execution;
  private readonly onChange: () => void;

  /** `onChange` is called whenever the levels may have changed. */
  constructor(market: Market, book: OrderBook, exits: Exits, execution: Execution, onChange: () => void) {
    this.market = market;
    this.book = book;
    this.exits = exits;
    this.execution = execution;
    this.onChange = onChange;
  }

  /** Goes straight to a price, as over a gap. Nothing fills on the way. */
  jumpTo(ticks: number): void {
    const { market } = this;
    market.ticks = ticks;
    market.account.mark(market.price);
    this.exits.followPrice();
  }

  /** Passes through every price on the way to this one. */
  moveTo(ticks: number): void {
    const { market } = this;
    const direction = ticks > market.ticks ? 1 : -1;
    let next = market.triggers.reachedBy(direction, ticks);
    while (next) {
      this.jumpTo(next.level);
      this.fillReached(true);
      next = market.triggers.reachedBy(direction, ticks);
    }
    this.jumpTo(ticks);
    this.onChange();
  }

  /** Fills all that can fill at the current price: market orders first. */
  fillAtPrice(): void {
    if (!this.book.queue.isEmpty) {
      const orders = this.book.queue.takeAll();
      for (const order of orders) if (order.kind === 'order') this.book.remove(order);
      for (const order of orders) {
        if (order.kind === 'close') this.execution.fillClose(order);
        else this.fillOrder(order, this.market.marketPrice(order.side));
      }
    }
    this.fillReached(false);
  }

  /** Fills only the closing orders that asked not to wait. */
  fillImmediateCloses(): void {
    if (this.book.queue.isEmpty) return;
    for (const order of this.book.queue.takeImmediateCloses()) this.execution.fillClose(order);
  }

  /** `hasMoved` says that the price came here tick by tick, and so the first orders are met at their own levels. */
  private fillReached(hasMoved: boolean): void {
    const { triggers, ticks } = this.market;
    let wasResting = hasMoved;
    // A fill can bring new exits whose levels are already passed.
    while (triggers.reachedBy(1, ticks) || triggers.reachedBy(-1, ticks)) {
      const reached: Trigger[] = [];
      this.takeReached(1, reached);
      this.takeReached(-1, reached);
      if (reached.length > 1) reached.sort(byPriority);
      for (const { owner } of reached) {
        if (owner.kind === 'order') this.reachOrder(owner, wasResting);
        else this.reachBracket(owner, wasResting);
      }
      this.due.clear();
      wasResting = false;
    }
    this.onChange();
  }

  private takeReached(direction: Side, reached: Trigger[]): void {
    const { triggers, ticks } = this.market;
    for (let next = triggers.reachedBy(direction, ticks); next; next = triggers.reachedBy(direction, ticks)) {
      triggers.remove(next);
      reached.push(next);
      if (!isStopLimit(next.owner)) this.due.add(next.owner);
    }
  }

  /** A limit order has no slippage. It fills at its limit, or at the better price to which the market has jumped. */
  private limitPrice({ limit, side }: Order | Bracket, wasResting: boolean): number {
    const { market } = this;
    return (wasResting ? market.grid.price(limit) : market.price) + market.spreadFor(side);
  }

  private reachOrder(order: Order, wasResting: boolean): void {
    const hasLimit = !Number.isNaN(order.limit);
    if (isStopLimit(order)) {
      if (!this.book.orders.get(order.call.id)) return;
      order.stop = Number.NaN;
      this.book.arm(order);
      return;
    }
    this.book.remove(order);
    this.fillOrder(order, hasLimit ? this.limitPrice(order, wasResting) : this.market.marketPrice(order.side));
  }

  private fillOrder(order: Order, price: number): void {
    const traded = this.execution.fillOrder(order, price);
    if (traded > 0) this.applyOca(order.call.ocaType, order.call, traded);
  }

  private reachBracket(bracket: Bracket, wasResting: boolean): void {
    const { entry, call, side } = bracket;
    if (bracket.isFilled || entry.unclosed === 0) return;
    const { market, execution } = this;
    const isPassed = (level: number, direction: Side) => (market.ticks - level) * direction >= 0;
    let traded: number;
    if (isPassed(bracket.stop, side) && !((bracket.stop - trailingStop(bracket)) * side > 0)) {
      traded = execution.fillBracket(bracket, 'stop_loss', call.lossComment, market.marketPrice(side));
    } else if (isPassed(takeProfitLevel(market, bracket), entry.side)) {
      const price = this.limitPrice(bracket, wasResting);
      traded = execution.fillBracket(bracket, 'take_profit', call.profitComment, price);
    } else if (isPassed(trailingStop(bracket), side)) {
      traded = execution.fillBracket(bracket, 'trailing_stop', call.trailComment, market.marketPrice(side));
    } else {
      this.exits.activateTrail(bracket);
      return;
    }
    this.applyOca('reduce', call, traded);
  }

  private applyOca(type: OrderCall['ocaType'], { id, ocaName }: Pick<OrderCall, 'id' | 'ocaName'>, traded: number) {
    if (type === 'none' || ocaName === '') return;
    const orders = this.book.ocaGroups.get(ocaKey(type, ocaName));
    this.market.budget.spend(orders.size);
    for (const order of orders) {
      if (this.due.has(order)) continue;
      order.quantity = type === 'cancel' ? 0 : remainder(order.quantity, traded);
      order.isSizedAtFill = false;
      if (order.quantity === 0) this.book.remove(order);
    }
    if (type === 'cancel') return;
    const brackets = this.exits.ocaGroups.get(ocaName);
    this.market.budget.spend(brackets.size);
    for (const bracket of brackets) {
      if (bracket.call.id !== id && !this.due.has(bracket)) this.exits.reduce(bracket, traded);
    }
  }
}
