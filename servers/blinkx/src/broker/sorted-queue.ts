/** Items in the order in which a rising level reaches them. Those at one level keep the order in which they were added. */
export class SortedQueue<Item> {
  /** The next item is last, so that taking it costs nothing. */
  readonly #entries: { level: number; item: Item }[] = [];

  /** Infinity when the queue is empty. */
  get nextLevel(): number {
    return this.#entries[this.#entries.length - 1]?.level ?? Infinity;
  }

  add(level: number, item: Item): void {
    let low = 0;
    for (let high = this.#entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((this.#entries[middle]?.level ?? level) > level) low = middle + 1;
      else high = middle;
    }
    this.#entries.splice(low, 0, { level, item });
  }

  remove(item: Item): void {
    const index = this.#entries.findLastIndex((entry) => entry.item === item);
    if (index >= 0) this.#entries.splice(index, 1);
  }

  takeNext(): Item | undefined {
    return this.#entries.pop()?.item;
  }

  takeUpTo(level: number): Item[] {
    const taken: Item[] = [];
    while (this.nextLevel <= level) taken.push(this.takeNext() as Item);
    return taken;
  }
}
