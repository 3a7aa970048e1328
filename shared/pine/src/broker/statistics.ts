/** The totals of one kind of closed trade. */
class Tally {
  count = 0;
  profit = 0;
  profitPercent = 0;

  add(profit: number, profitPercent: number): void {
    this.count++;
    this.profit += profit;
    this.profitPercent += profitPercent;
  }
}

/** The running figures that a script can read as `strategy.*`. */
export class Statistics {
  readonly all = new Tally();
  readonly wins = new Tally();
  readonly losses = new Tally();
  largestLong = 0;
  largestShort = 0;
  maxDrawdown = 0;
  maxDrawdownPercent = 0;
  maxRunup = 0;
  maxRunupPercent = 0;
  /** TradingView measures drawdown and run-up from the extremes of the balance, which leaves out open profit. */
  highestBalance = Number.NaN;
  private lowestBalance = Number.NaN;

  constructor(initialCapital: number) {
    this.highestBalance = initialCapital;
    this.lowestBalance = initialCapital;
  }

  /** Once the balance has been at or below zero, the largest run-up in percent need not come at the highest equity. */
  get dependsOnExtremesOnly(): boolean {
    return this.lowestBalance > 0;
  }

  addTrade(profit: number, profitPercent: number): void {
    this.all.add(profit, profitPercent);
    if (profit > 0) this.wins.add(profit, profitPercent);
    if (profit < 0) this.losses.add(profit, profitPercent);
  }

  addPosition(size: number): void {
    this.largestLong = Math.max(this.largestLong, size);
    this.largestShort = Math.max(this.largestShort, -size);
  }

  addBalance(balance: number): void {
    this.addEquity(balance);
    this.highestBalance = Math.max(this.highestBalance, balance);
    this.lowestBalance = Math.min(this.lowestBalance, balance);
  }

  addEquity(equity: number): void {
    const drawdown = this.highestBalance - equity;
    if (drawdown > this.maxDrawdown) this.maxDrawdown = drawdown;
    if (drawdown * 100 > this.maxDrawdownPercent * this.highestBalance) {
      this.maxDrawdownPercent = (drawdown / this.highestBalance) * 100;
    }
    const runup = equity - this.lowestBalance;
    if (runup > this.maxRunup) this.maxRunup = runup;
    if (equity > 0 && runup * 100 > this.maxRunupPercent * equity) this.maxRunupPercent = (runup / equity) * 100;
  }
}
