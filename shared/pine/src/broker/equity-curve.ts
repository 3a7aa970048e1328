interface Standing {
  balance: number;
  size: number;
  averagePrice: number;
}

/**
 * Each bar's closing equity. Between two fills only the price moves, so it is kept as steps: from `starts[step]` until
 * the next step, equity is the balance + the size × (the close − the average price).
 */
export class EquityCurve {
  /** The chart's closes, on the symbol's ticks. */
  readonly closes: Float64Array;
  readonly starts: number[] = [0];
  readonly balances: number[];
  readonly sizes: number[] = [0];
  readonly averagePrices: number[] = [0];

  constructor(closes: Float64Array, initialCapital: number) {
    this.closes = closes;
    this.balances = [initialCapital];
  }

  /** Records how the account stands at a bar's close. */
  note(bar: number, account: Standing): void {
    const { balance, size } = account;
    const averagePrice = size === 0 ? 0 : account.averagePrice;
    const last = this.starts.length - 1;
    if (balance === this.balances[last] && size === this.sizes[last] && averagePrice === this.averagePrices[last])
      return;
    this.starts.push(bar);
    this.balances.push(balance);
    this.sizes.push(size);
    this.averagePrices.push(averagePrice);
  }

  /** The bar after a step's last. */
  endOf(step: number): number {
    return step + 1 < this.starts.length ? this.starts[step + 1]! : this.closes.length;
  }

  /** Adds the equity of the bars from `first` on to `sums`, and returns them. */
  addTo(sums: Float64Array, first = 0): Float64Array {
    const { closes } = this;
    for (let step = 0; step < this.starts.length; step++) {
      const balance = this.balances[step]!;
      const size = this.sizes[step]!;
      const averagePrice = this.averagePrices[step]!;
      const end = Math.min(this.endOf(step), first + sums.length);
      for (let bar = Math.max(first, this.starts[step]!); bar < end; bar++) {
        sums[bar - first]! += balance + size * (closes[bar]! - averagePrice);
      }
    }
    return sums;
  }
}
