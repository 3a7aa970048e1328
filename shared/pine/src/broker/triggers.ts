import type { Bracket, Order, Trigger } from './orders.ts';
import type { Side } from './rounding.ts';

/** The levels on one side of the price, nearest first. It is a binary heap whose members can move and leave. */
class TriggerHeap {
  private readonly heap: Trigger[] = [];
  private readonly direction: Side;

  constructor(direction: Side) {
    this.direction = direction;
  }

  get isEmpty(): boolean {
    return this.heap.length === 0;
  }

  /** The nearest trigger, if a move to `price` reaches it. */
  reachedBy(price: number): Trigger | undefined {
    if (this.heap.length === 0) return undefined;
    const nearest = this.heap[0]!;
    return (price - nearest.level) * this.direction >= 0 ? nearest : undefined;
  }

  put(trigger: Trigger): void {
    this.settle(trigger, trigger.index < 0 ? this.heap.length : trigger.index);
  }

  remove(trigger: Trigger): void {
    const last = this.heap.pop()!;
    if (last !== trigger) this.settle(last, trigger.index);
    trigger.index = -1;
  }

  private isNearer(one: Trigger, other: Trigger): boolean {
    return (other.level - one.level) * this.direction > 0;
  }

  private settle(trigger: Trigger, from: number): void {
    const { heap } = this;
    let index = from;
    while (index > 0 && this.isNearer(trigger, heap[(index - 1) >> 1]!)) {
      const parent = (index - 1) >> 1;
      this.place(heap[parent]!, index);
      index = parent;
    }
    for (let child = 2 * index + 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && this.isNearer(heap[child + 1]!, heap[child]!)) child++;
      if (!this.isNearer(heap[child]!, trigger)) break;
      this.place(heap[child]!, index);
      index = child;
    }
    this.place(trigger, index);
  }

  private place(trigger: Trigger, index: number): void {
    this.heap[index] = trigger;
    trigger.index = index;
  }
}

export function createTrigger(owner: Order | Bracket, direction: Side): Trigger {
  return { owner, direction, level: Number.NaN, index: -1 };
}

/** Every level that an order waits for. A bar that reaches none costs two comparisons, however many there are. */
export class Triggers {
  private readonly rising = new TriggerHeap(1);
  private readonly falling = new TriggerHeap(-1);

  get isEmpty(): boolean {
    return this.rising.isEmpty && this.falling.isEmpty;
  }

  reachedBy(direction: Side, price: number): Trigger | undefined {
    return this.heap(direction).reachedBy(price);
  }

  /** Sets or moves a trigger. A level of NaN removes it. */
  set(trigger: Trigger, level: number): void {
    if (Number.isNaN(level)) this.remove(trigger);
    else if (trigger.index < 0 || trigger.level !== level) {
      trigger.level = level;
      this.heap(trigger.direction).put(trigger);
    }
  }

  remove(trigger: Trigger | undefined): void {
    if (trigger && trigger.index >= 0) this.heap(trigger.direction).remove(trigger);
  }

  private heap(direction: Side): TriggerHeap {
    return direction > 0 ? this.rising : this.falling;
  }
}
