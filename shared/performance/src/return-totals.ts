/** Running totals over an equity curve. Its figures follow from them, so the curve itself need not be kept. */
export class ReturnTotals {
  /** The equity before the first bar. */
  readonly start: number;
  // `equity` and `peak` start as numbers, not undefined, so that V8 updates them in place and allocates nothing.
  /** The equity after the latest bar. */
  equity = Number.NaN;
  /** The sum of the bars' returns. */
  sum = 0;
  /** The sum of their squares. */
  squares = 0;
  /** The sum of the squares of the negative ones. */
  lossSquares = 0;
  peak = Number.NaN;
  /** The lowest that equity has been, as a fraction of the peak before it. */
  trough = 1;

  constructor(start: number) {
    this.start = start;
    this.equity = start;
    this.peak = start;
  }

  /** Adds a curve's bars from `from` to before `to`. Equity at or below zero is ruin, and nothing after it counts. */
  addCurve(equity: Float64Array, from = 0, to = equity.length): void {
    if (this.equity > 0 && this.addPosition(equity, from, to, 0, 1) < to) this.addRuin();
  }

  /**
   * Adds the bars from `from` to before `to`, in which equity is `cash` + `quantity` × (price − `basis`). Returns the
   * first bar where that is not above zero, which is not added, or else `to`.
   */
  addPosition(prices: Float64Array, from: number, to: number, cash: number, quantity: number, basis = 0): number {
    // The plus signs tell V8 that these are numbers; without them it allocates one for every bar.
    let last = +this.equity;
    let peak = +this.peak;
    let trough = +this.trough;
    let floor = peak * trough;
    let sum = 0;
    let squares = 0;
    let signedSquares = 0;
    let bar = from;
    for (; bar < to; bar++) {
      const equity = cash + quantity * (prices[bar]! - basis);
      if (equity > peak) {
        peak = equity;
        floor = peak * trough;
      } else if (equity <= floor) {
        if (equity <= 0) break;
        floor = equity;
        trough = equity / peak;
      }
      const change = (equity - last) / last;
      sum += change;
      squares += change * change;
      // This separates the losses without a branch, which the processor would mispredict on every other bar.
      signedSquares += change * Math.abs(change);
      last = equity;
    }
    this.sum += sum;
    this.squares += squares;
    this.lossSquares += (squares - signedSquares) / 2;
    this.equity = last;
    this.peak = peak;
    this.trough = trough;
    return bar;
  }

  /** Adds one bar, whose equity is above zero. */
  addBar(equity: number): void {
    if (equity > this.peak) this.peak = equity;
    else if (equity <= this.peak * this.trough) this.trough = equity / this.peak;
    this.addReturnTo(equity);
  }

  protected addReturnTo(equity: number): void {
    const change = (equity - this.equity) / this.equity;
    this.sum += change;
    this.squares += change * change;
    this.lossSquares += (change * (change - Math.abs(change))) / 2;
    this.equity = equity;
  }

  /** Adds the last return of a ruined account, which is -100%. */
  addRuin(): void {
    this.sum -= 1;
    this.squares += 1;
    this.lossSquares += 1;
    this.equity = 0;
    this.trough = 0;
  }
}
