import { ReturnTotals } from '@marketglass/performance/return-totals';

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
  returns: ReturnTotals;
  trades: TradeTally;
}

export const newTallies = (balance: number): Tallies => ({
  returns: new ReturnTotals(balance),
  trades: new TradeTally(),
});
