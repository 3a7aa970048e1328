import { ById } from './by-id.ts';
import { Groups } from './groups.ts';
import { MAX_EXIT_ORDERS, MAX_PENDING_ORDERS, refuseOver } from './limits.ts';
import type { Market } from './market.ts';
import { MarketQueue } from './market-queue.ts';
import type { ExitCall, Order, OrderCall } from './orders.ts';
import { opposite } from './rounding.ts';
import { createTrigger } from './triggers.ts';

/** Groups with one name but different types are different groups. */
export const ocaKey = (type: OrderCall['ocaType'], name: string) => `${type} ${name}`;

const isInGroup = ({ ocaType, ocaName }: OrderCall) => ocaType !== 'none' && ocaName !== '';

/** The pending orders, other than exits. */
export class OrderBook {
  readonly orders = new ById<Order>();
  readonly queue: MarketQueue;
  readonly ocaGroups = new Groups<Order>();
  private readonly ordersByExitId = new Groups<Order>();
  private waitingExits = 0;
  private readonly market: Market;

  constructor(market: Market) {
    this.market = market;
    this.queue = new MarketQueue(market);
  }

  add(order: Order): void {
    const { call } = order;
    this.orders.set(call.id, order);
    refuseOver(this.orders.size, MAX_PENDING_ORDERS, 'pending orders');
    if (isInGroup(call)) this.ocaGroups.add(ocaKey(call.ocaType, call.ocaName), order);
    if (Number.isNaN(order.stop) && Number.isNaN(order.limit)) this.queue.add(order);
    else this.arm(order);
  }

  /** Keeps an exit until the order that it covers has filled. */
  addWaitingExit(order: Order, exit: ExitCall): void {
    this.market.budget.spend(1);
    order.exits ??= new Map();
    if (!order.exits.has(exit.id)) {
      refuseOver(++this.waitingExits, MAX_EXIT_ORDERS, 'exit orders');
      this.ordersByExitId.add(exit.id, order);
    }
    order.exits.set(exit.id, exit);
  }

  cancelWaitingExit(id: string): void {
    for (const order of this.ordersByExitId.get(id)) {
      order.exits?.delete(id);
      this.ordersByExitId.delete(id, order);
      this.waitingExits--;
    }
  }

  /** Makes an order wait for its stop, or for its limit if it has no stop. */
  arm(order: Order): void {
    const { triggers, settings } = this.market;
    const hasStop = !Number.isNaN(order.stop);
    order.trigger = createTrigger(order, hasStop ? order.side : opposite(order.side));
    triggers.set(order.trigger, hasStop ? order.stop : order.limit - order.side * settings.limitVerificationTicks);
  }

  remove(order: Order): void {
    const { call } = order;
    this.orders.delete(call.id);
    if (isInGroup(call)) this.ocaGroups.delete(ocaKey(call.ocaType, call.ocaName), order);
    if (order.exits) {
      for (const id of order.exits.keys()) this.ordersByExitId.delete(id, order);
      this.waitingExits -= order.exits.size;
    }
    if (order.trigger) this.market.triggers.remove(order.trigger);
    else this.queue.remove(order);
  }

  clear(): void {
    if (!this.queue.isEmpty) this.queue.takeAll();
    if (this.orders.size === 0) return;
    for (const order of this.orders.values()) this.remove(order);
  }
}
