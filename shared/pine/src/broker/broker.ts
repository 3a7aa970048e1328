import type { Bars } from '@marketglass/core/bars';
import { mapSteadily } from '@marketglass/core/shapes';
import type { Chart } from '../chart.ts';
import type { OpenTrade } from './account.ts';
import { Commands } from './commands.ts';
import { EquityCurve } from './equity-curve.ts';
import { Execution } from './execution.ts';
import { Exits } from './exits.ts';
import { Market } from './market.ts';
import { Matching } from './matching.ts';
import { OrderBook } from './order-book.ts';
import type { BrokerSettings } from './settings.ts';
import { Stretches } from './stretches.ts';
import type { BrokerResult } from './trade.ts';
import type { TradeRecord } from './trade-record.ts';

type Calculate = (isClose: boolean) => void;

/** How many bars are tried at once for being quiet. Those of a stretch that is not quiet are looked at twice. */
const MAX_QUIET_BARS = 256;

/**
 * TradingView's broker emulator. A bar has four ticks: the open, the nearer extreme, the farther one and the close.
 * Resting orders fill on the way from tick to tick. Market orders, margin calls and risk rules act only at a tick.
 */
export class Broker {
  readonly market: Market;
  readonly commands: Commands;
  private readonly bars: Bars;
  private readonly book: OrderBook;
  private readonly exits: Exits;
  private readonly execution: Execution;
  private readonly matching: Matching;
  private readonly stretches: Stretches;
  private readonly equity: EquityCurve;
  /** The current bar's extremes in ticks, and whether a level has waited within each. */
  private high = 0;
  private low = 0;
  private hasLevelAbove = false;
  private hasLevelBelow = false;
  /** Whether the current bar has reached its close, where it waits for the script's orders. */
  private isAtClose = false;
  private fillsAtLastCalculation = 0;
  private pathDependentFills = 0;

  /** Orders placed before `firstOrderBar` are dropped. */
  constructor(chart: Chart, settings: BrokerSettings, firstOrderBar: number) {
    this.bars = chart.bars;
    this.market = new Market(chart, settings);
    this.stretches = Stretches.of(chart, this.market.grid);
    this.book = new OrderBook(this.market);
    this.exits = new Exits(this.market);
    this.execution = new Execution(this.market, this.exits);
    this.matching = new Matching(this.market, this.book, this.exits, this.execution, () => this.noteLevels());
    this.commands = new Commands(this.market, this.book, this.exits, firstOrderBar);
    this.equity = new EquityCurve(this.stretches.closes, settings.initialCapital);
  }

  /** Fills orders along one bar's path. It calls `calculate` at the close, and after fills if the settings ask. */
  runBar(bar: number, calculate: Calculate): void {
    this.finishBefore(bar);
    this.moveToClose(bar, calculate);
    calculate(true);
    this.finishBar();
  }

  /** Goes to this bar's close, where a script can read the account and place orders. It placed none on the way. */
  catchUp(bar: number): void {
    if (this.market.bar === bar) return;
    this.finishBefore(bar);
    this.moveToClose(bar);
  }

  /** Finishes every bar before `end`, with no more orders from the script. */
  finishBefore(end: number): void {
    const { market, execution } = this;
    if (this.isAtClose) this.finishBar();
    while (market.bar + 1 < end) {
      const stretchEnd = Math.min(end, market.bar + 1 + MAX_QUIET_BARS);
      if (this.skipIfQuiet(stretchEnd)) continue;
      // After a fill, the rest of the stretch may well be quiet.
      const { fills } = execution;
      while (market.bar + 1 < stretchEnd && execution.fills === fills) {
        this.moveToClose(market.bar + 1);
        this.finishBar();
      }
    }
  }

  /**
   * Passes the bars before `end` as if they were one, if nothing could fill within their whole range. Levels, margin,
   * run-ups and drawdowns all depend only on the highest and the lowest price.
   */
  private skipIfQuiet(end: number): boolean {
    const { market, bars } = this;
    const { grid, account, triggers } = market;
    const from = market.bar + 1;
    if (this.needsEveryBar() || !account.statistics.dependsOnExtremesOnly) return false;
    if (account.size !== 0 || !triggers.isEmpty) {
      this.high = grid.nearestTick(this.stretches.highest(from, end));
      this.low = grid.nearestTick(this.stretches.lowest(from, end));
      if (this.canFill()) return false;
      this.markRange();
    }
    market.budget.addBars(end - from);
    market.bar = end - 1;
    market.ticks = grid.nearestTick(bars.close[end - 1]!);
    return true;
  }

  private markRange(): void {
    const { account, grid } = this.market;
    account.mark(grid.price(this.high));
    account.mark(grid.price(this.low));
  }

  private moveToClose(bar: number, calculate?: Calculate): void {
    const { market, bars } = this;
    const { grid, risk } = market;
    if (risk.isWatching) risk.startBar(bar, market.equity);
    market.budget.addBars(1);
    market.bar = bar;
    this.high = grid.nearestTick(bars.high[bar]!);
    this.low = grid.nearestTick(bars.low[bar]!);
    const close = grid.nearestTick(bars.close[bar]!);

    if (this.canFill()) this.walk(grid.nearestTick(bars.open[bar]!), close, calculate);
    else {
      this.markRange();
      market.ticks = close;
    }
    this.isAtClose = true;
  }

  /** Acts on the orders that the script placed at the close. */
  private finishBar(): void {
    const { market } = this;
    const { risk, settings } = market;
    this.isAtClose = false;
    this.commands.endCalculation();
    if (settings.processOrdersOnClose) this.matching.fillAtPrice();
    else this.matching.fillImmediateCloses();
    if (risk.isWatching) this.enforceRiskRules();
    this.equity.note(market.bar, market.account);
  }

  /** An open trade's row, valued at the current price. */
  describeOpen(trade: OpenTrade): TradeRecord {
    const { account, bar, price } = this.market;
    const exit = { id: '', comment: '', reason: 'open', bar, atOpen: false, price, commissionPerUnit: 0 } as const;
    return account.describe(trade, exit, trade.quantity);
  }

  result(): BrokerResult {
    const { account, unaffordableEntries, undersizedEntries } = this.market;
    return {
      trades: account.closedTrades.concat(mapSteadily(account.openTrades, (trade) => this.describeOpen(trade))),
      equity: this.equity,
      pathDependentFills: this.pathDependentFills,
      peakLeverage: this.execution.peakLeverage,
      ordersPlaced: this.commands.ordersPlaced,
      unaffordableEntries,
      undersizedEntries,
    };
  }

  private needsEveryBar(): boolean {
    const { risk, account } = this.market;
    return !this.book.queue.isEmpty || risk.isWatching || (account.size !== 0 && this.exits.trailing.size > 0);
  }

  /** Whether anything can happen within the bar's range. On most bars nothing can, and the path is skipped. */
  private canFill(): boolean {
    const { triggers, margin, grid } = this.market;
    if (this.needsEveryBar()) return true;
    if (triggers.reachedBy(1, this.high) || triggers.reachedBy(-1, this.low)) return true;
    return margin.isCalledAt(grid.price(this.low)) || margin.isCalledAt(grid.price(this.high));
  }

  private walk(open: number, close: number, calculate: Calculate | undefined): void {
    const { market, matching, execution, high, low } = this;
    const { grid } = market;
    this.fillsAtLastCalculation = execution.fills;
    market.atOpen = true;
    matching.jumpTo(open);
    matching.fillAtPrice();
    this.settleTick(calculate);
    market.atOpen = false;

    const fillsAtOpen = execution.fills;
    this.hasLevelAbove = false;
    this.hasLevelBelow = false;
    this.noteLevels();
    this.noteTrails();
    // TradingView compares these distances in floating point, so its error settles most ties.
    const isHighFirst = grid.price(high) - grid.price(open) < grid.price(open) - grid.price(low);
    matching.moveTo(isHighFirst ? high : low);
    let fillsAtExtremes = this.settleTick(calculate);
    matching.moveTo(isHighFirst ? low : high);
    fillsAtExtremes += this.settleTick(calculate);
    matching.moveTo(close);
    this.enforceMargin();
    this.enforceRiskRules();
    const isTwoSided = this.hasLevelAbove && this.hasLevelBelow;
    this.pathDependentFills += isTwoSided ? execution.fills - fillsAtOpen : fillsAtExtremes;
  }

  /** Does what is due at a tick before the close. Returns the number of fills that a recalculation led to. */
  private settleTick(calculate: Calculate | undefined): number {
    const { execution } = this;
    this.enforceMargin();
    this.enforceRiskRules();
    if (!calculate || !this.market.settings.calcOnOrderFills || execution.fills === this.fillsAtLastCalculation)
      return 0;
    this.fillsAtLastCalculation = execution.fills;
    calculate(false);
    this.commands.endCalculation();
    this.matching.fillAtPrice();
    this.enforceRiskRules();
    return execution.fills - this.fillsAtLastCalculation;
  }

  private noteLevels(): void {
    const { triggers } = this.market;
    this.hasLevelAbove ||= triggers.reachedBy(1, this.high) !== undefined;
    this.hasLevelBelow ||= triggers.reachedBy(-1, this.low) !== undefined;
  }

  /** A trail that the bar would move depends on the path, as a level on that side does. */
  private noteTrails(): void {
    if (this.exits.trailing.size === 0) return;
    for (const { best, entry } of this.exits.trailing) {
      if (entry.side > 0) this.hasLevelAbove ||= this.high > best;
      else this.hasLevelBelow ||= this.low < best;
    }
  }

  private enforceMargin(): void {
    const { margin, price } = this.market;
    if (margin.isCalledAt(price)) this.execution.liquidate('Margin call', 'margin_call', margin.callQuantity(price));
  }

  private enforceRiskRules(): void {
    const { risk, account, price } = this.market;
    const rule = risk.isWatching ? risk.check(price) : undefined;
    if (rule === undefined) return;
    this.commands.cancelAll();
    if (account.size !== 0) this.execution.liquidate(`Close Position (${rule})`, 'risk_rule', Math.abs(account.size));
  }
}
