/** Running sums over an equity curve, from which its metrics follow without the curve being kept. */
export class ReturnTally {
  readonly start: number;
  equity: number;
  sum = 0;
  squares = 0;
  lossSquares = 0;
  peak: number;
  /** The lowest that equity has been, as a fraction of the peak before it. */
  trough = 1;

  constructor(start: number) {
    this.start = this.equity = this.peak = start;
  }

  /**
   * Adds the bars from `from` to before `to`, in which equity is `cash` + `quantity` × price. Stops at a bar where that
   * is not above zero and gives its index, else gives `to`. A sweep spends most of its time in this loop.
   */
  add(prices: Float64Array, from: number, to: number, cash: number, quantity: number): number {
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
      const equity = cash + quantity * prices[bar]!;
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
      // Sets the losses apart without a branch, which would be mispredicted on every other bar.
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

  /** The last return of a ruined account: -100%. */
  addRuin(): void {
    this.sum -= 1;
    this.squares += 1;
    this.lossSquares += 1;
    this.equity = this.trough = 0;
  }
}

export class TradeTally {
  opened = 0;
  closed = 0;
  wins = 0;
  losses = 0;
  grossProfit = 0;
  grossLoss = 0;
  fees = 0;
  funding = 0;
  /** Entries not made because the cash would not buy one whole share. */
  unaffordable = 0;
  /** Bars with a position. Of several markets, the timeline's bars times the share of all their bars that had one. */
  barsHeld = 0;

  addClosed(pnl: number): void {
    this.closed++;
    this.wins += +(pnl > 0);
    this.losses += +(pnl < 0);
    this.grossProfit += (Math.abs(pnl) + pnl) / 2;
    this.grossLoss += (Math.abs(pnl) - pnl) / 2;
  }

  /** Adds one of several markets. `barWeight` is the timeline's bars over the bars of all the markets. */
  include(other: TradeTally, barWeight: number): void {
    this.barsHeld += other.barsHeld * barWeight;
    this.opened += other.opened;
    this.closed += other.closed;
    this.wins += other.wins;
    this.losses += other.losses;
    this.grossProfit += other.grossProfit;
    this.grossLoss += other.grossLoss;
    this.fees += other.fees;
    this.funding += other.funding;
    this.unaffordable += other.unaffordable;
  }
}

export interface Tallies {
  returns: ReturnTally;
  trades: TradeTally;
}

export const newTallies = (balance: number): Tallies => ({
  returns: new ReturnTally(balance),
  trades: new TradeTally(),
});
