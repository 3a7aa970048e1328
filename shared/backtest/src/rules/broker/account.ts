import type { ReturnTotals } from '@marketglass/performance/return-totals';
import { barOf, closeOf, type Moment } from '../../simulation/moment.ts';
import type { Journal, Sink, TradeTotals } from '../../simulation/sink.ts';
import type { TariffFees } from '../../simulation/tariff-fees.ts';
import type { ExitReason } from '../../simulation/trade.ts';
import type { Settings } from '../settings.ts';
import type { Instrument } from './instrument.ts';
import { PRICE_TOLERANCE } from './stops.ts';

const RISK_MARGIN = 1e-9;

/** Cash and at most one position. Bars are valued in stretches, since nothing but the price moves between two fills. */
export class Account {
  readonly #instrument: Instrument;
  readonly #settings: Settings;
  readonly #fees: number;
  readonly #tariffFees: TariffFees | undefined;
  readonly #returns: ReturnTotals;
  readonly #trades: TradeTotals;
  readonly #journal: Journal;
  readonly #keepsTrades: boolean;
  readonly #paysFunding: boolean;
  #cash = Number.NaN;
  #quantity = 0;
  #side = 0;
  /** False where the market's extremes show that the open position cannot be ruined, as they do for most. */
  #isAtRisk = false;
  #cashBeforeEntry = Number.NaN;
  #entryPrice = Number.NaN;
  #entered: Moment = 0;
  /** The open position's fees and funding so far. */
  #costs = 0;
  /** The first bar that has not been valued. */
  #bar: number;
  #nextCharge = 0;

  constructor(instrument: Instrument, settings: Settings, firstBar: number, sink: Sink) {
    this.#instrument = instrument;
    this.#settings = settings;
    this.#fees = settings.fees ?? instrument.defaultFee;
    this.#tariffFees = settings.fees === null ? instrument.tariffFees : undefined;
    this.#returns = sink.returns;
    this.#trades = sink.trades;
    this.#journal = sink.journal;
    this.#keepsTrades = Boolean(sink.journal.trades ?? sink.journal.holdings);
    this.#paysFunding = instrument.charges.length > 0;
    this.#cash = sink.returns.equity;
    this.#bar = firstBar;
  }

  get isRuined(): boolean {
    return this.#returns.equity === 0;
  }

  /** Opens a long (`side` 1) or a short (-1). Returns false if the cash buys nothing. */
  enter(side: number, moment: Moment, price: number): boolean {
    const fees = this.#fees;
    const { slippage, trade_size_pct } = this.#settings;
    const { wholeShares } = this.#instrument;
    const fillPrice = price * (1 + side * slippage);
    const budget = (trade_size_pct / 100) * this.#cash;
    const affordable = this.#tariffFees
      ? this.#tariffFees.affordable(barOf(moment), side, fillPrice, budget, wholeShares)
      : budget / (fillPrice * (1 + fees));
    const size = wholeShares ? Math.floor(affordable * (1 + 1e-14)) : affordable;
    if (size === 0) {
      this.#trades.unaffordable++;
      return false;
    }
    this.#markCash(barOf(moment));
    while (this.#isChargeDue(moment)) this.#nextCharge++;
    this.#cashBeforeEntry = this.#cash;
    this.#entryPrice = fillPrice;
    this.#entered = moment;
    this.#quantity = side * size;
    this.#costs = this.#tariffFees
      ? this.#tariffFees.ofOrder(barOf(moment), this.#quantity * fillPrice, false)
      : size * fillPrice * fees;
    this.#cash -= this.#quantity * fillPrice + this.#costs;
    this.#trades.fees += this.#costs;
    this.#trades.opened++;
    this.#side = side;
    this.#weighRisk();
    return true;
  }

  exit(moment: Moment, price: number, reason: ExitReason): void {
    const bar = barOf(moment);
    this.#advanceTo(bar);
    if (this.isRuined) return;
    while (this.#isChargeDue(moment)) this.#payFunding();
    const fillPrice = price * (1 - this.#side * this.#settings.slippage);
    const fee = this.#tariffFees
      ? this.#exitCharges(this.#tariffFees, bar, fillPrice)
      : Math.abs(this.#quantity) * fillPrice * this.#fees;
    const pnl = this.#pnlAt(fillPrice) - fee;
    // A stop cuts the bar's adverse move short. Any other exit after the open may have come after the worst of it.
    const sawRange = this.#isAtRisk && moment === closeOf(bar) && reason !== 'stop_loss' && reason !== 'trailing_stop';
    if (this.#cashBeforeEntry + pnl <= 0 || (sawRange && this.#firstRuinous(bar, bar + 1) === bar)) {
      this.#ruin(moment);
      return;
    }
    this.#trades.fees += fee;
    this.#close(moment, fillPrice, pnl, reason);
  }

  /** Values the bars before `end`, and a position still open at the last of them. */
  finish(end: number): void {
    this.#advanceTo(end);
    if (this.isRuined) this.#journal.equity?.fill(0, this.#bar, end);
    if (this.#quantity === 0) return;
    const price = this.#instrument.bars.close[end - 1]!;
    this.#record(closeOf(end - 1), price, this.#pnlAt(price), 'open');
  }

  /** The entry was charged as held overnight, so an exit on the same day gets the difference back. */
  #exitCharges(fees: TariffFees, bar: number, price: number): number {
    const entryBar = barOf(this.#entered);
    const isIntraday = fees.isIntraday(entryBar, bar);
    const exit = fees.ofOrder(bar, -this.#quantity * price, isIntraday);
    if (!isIntraday) return exit;
    const entryValue = this.#quantity * this.#entryPrice;
    return exit + fees.ofOrder(entryBar, entryValue, true) - fees.ofOrder(entryBar, entryValue, false);
  }

  #pnlAt(price: number): number {
    return this.#quantity * (price - this.#entryPrice) - this.#costs;
  }

  /** Pays the funding of the bars before `end`, and values them. */
  #advanceTo(end: number): void {
    if (this.#paysFunding) this.#payFundingBefore(end);
    if (this.#quantity === 0) this.#markCash(end);
    else this.#markToMarket(end);
  }

  #isChargeDue(moment: Moment): boolean {
    return this.#paysFunding && (this.#instrument.charges[this.#nextCharge]?.due ?? Infinity) <= moment;
  }

  #payFundingBefore(end: number): void {
    const { charges } = this.#instrument;
    while (this.#quantity !== 0 && this.#nextCharge < charges.length && charges[this.#nextCharge]!.bar < end) {
      this.#markToMarket(charges[this.#nextCharge]!.bar);
      this.#payFunding();
    }
  }

  #payFunding(): void {
    const paid = this.#quantity * this.#instrument.charges[this.#nextCharge++]!.perUnit;
    this.#cash -= paid;
    this.#costs += paid;
    this.#trades.funding += paid;
    this.#weighRisk();
  }

  /** With no position, every return after the first is zero and adds nothing. */
  #markCash(end: number): void {
    if (this.#bar >= end || this.isRuined) return;
    this.#returns.addBar(this.#cash);
    this.#journal.equity?.fill(this.#cash, this.#bar, end);
    this.#bar = end;
  }

  #markToMarket(end: number): void {
    const from = this.#bar;
    if (from >= end || this.isRuined) return;
    const { close } = this.#instrument.bars;
    const cash = this.#cash;
    const quantity = this.#quantity;
    const survived = this.#isAtRisk ? this.#firstRuinous(from, end) : end;
    const reached = this.#returns.addPosition(close, from, survived, cash, quantity);
    const { equity } = this.#journal;
    if (equity) for (let bar = from; bar < end; bar++) equity[bar] = cash + quantity * close[bar]!;
    this.#bar = end;
    if (reached < end) this.#ruin(closeOf(reached));
  }

  /** A long is at risk only if it owes funding. The margin is far wider than any rounding. */
  #weighRisk(): void {
    const { lowest, highest } = this.#instrument;
    const worstPrice = this.#side > 0 ? lowest * (1 - RISK_MARGIN) : highest * (1 + RISK_MARGIN);
    this.#isAtRisk = !(this.#cash + this.#quantity * worstPrice > 0);
  }

  /** The first of these bars whose range, since the entry, holds a price that leaves no equity. `to` if none does. */
  #firstRuinous(from: number, to: number): number {
    const { bars } = this.#instrument;
    const side = this.#side;
    // Prices are multiplied by the side, so a short reads as a long.
    const level = side * (-this.#cash / this.#quantity) * (1 + side * PRICE_TOLERANCE);
    const adverse = side > 0 ? bars.low : bars.high;
    for (let bar = Math.max(from, barOf(this.#entered + 1)); bar < to; bar++) {
      if (side * adverse[bar]! <= level) return bar;
    }
    return to;
  }

  /** The position is given up at the price that leaves nothing. */
  #ruin(moment: Moment): void {
    this.#close(moment, Math.max(0, -this.#cash / this.#quantity), -this.#cashBeforeEntry, 'ruin');
    this.#returns.addRuin();
    this.#bar = barOf(moment);
  }

  #close(moment: Moment, price: number, pnl: number, reason: ExitReason): void {
    this.#record(moment, price, pnl, reason);
    this.#trades.addClosed(pnl);
    this.#cash = this.#cashBeforeEntry + pnl;
    this.#quantity = 0;
  }

  #record(left: Moment, exitPrice: number, pnl: number, reason: ExitReason): void {
    const bar = barOf(left);
    // The bar of a fill at the close counts for the entry, so it does not count for the exit as well.
    const countsLastBar = reason === 'open' || (this.#instrument.fillsAtOpen && left === closeOf(bar));
    this.#trades.barsHeld += bar - barOf(this.#entered) + +countsLastBar;
    if (this.#keepsTrades) this.#writeDown(left, exitPrice, pnl, reason);
  }

  #writeDown(left: Moment, exitPrice: number, pnl: number, reason: ExitReason): void {
    const { index: market, bars } = this.#instrument;
    this.#journal.holdings?.push({ market, quantity: this.#quantity, entered: this.#entered, left });
    this.#journal.trades?.push({
      market,
      quantity: this.#quantity,
      entryTime: bars.time[barOf(this.#entered)]!,
      entryPrice: this.#entryPrice,
      exitTime: bars.time[barOf(left)]!,
      exitPrice,
      pnl,
      reason,
    });
  }
}
