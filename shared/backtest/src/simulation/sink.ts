import { ReturnTotals } from '@marketglass/performance/return-totals';
import type { Moment } from './moment.ts';
import type { Trade } from './trade.ts';

/** Running totals over a run's trades. */
export class TradeTotals {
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
  /** Bars with a position. Over several markets, it is scaled to the length of their common timeline. */
  barsHeld = 0;

  addClosed(pnl: number): void {
    this.closed++;
    this.wins += +(pnl > 0);
    this.losses += +(pnl < 0);
    this.grossProfit += (Math.abs(pnl) + pnl) / 2;
    this.grossLoss += (Math.abs(pnl) - pnl) / 2;
  }

  /** Adds one of several markets. `barWeight` is the timeline's bars over the bars of all the markets. */
  include(other: TradeTotals, barWeight: number): void {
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

/** A position, which bears every price move after the moment `entered` and up to the moment `left`. */
export interface Holding {
  market: number;
  quantity: number;
  entered: Moment;
  left: Moment;
}

/** The detail of a run. A strategy fills in the parts that are present, and a sweep asks for none. */
export interface Journal {
  /** Each bar's closing equity, indexed like the bars that are run. */
  equity?: Float64Array | undefined;
  trades?: Trade[] | undefined;
  /** Oldest first. The test of a strategy's timing reads them. */
  holdings?: Holding[] | undefined;
}

/** What a run reports to: always running totals, and the full curve and trades where the journal asks for them. */
export interface Sink {
  returns: ReturnTotals;
  trades: TradeTotals;
  journal: Journal;
}

export const sinkOf = (returns: ReturnTotals): Sink => ({ returns, trades: new TradeTotals(), journal: {} });

export const newSink = (balance: number, journal: Journal = {}): Sink => ({
  returns: new ReturnTotals(balance),
  trades: new TradeTotals(),
  journal,
});
