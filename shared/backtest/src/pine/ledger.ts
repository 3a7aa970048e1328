import type { Bars } from '@marketglass/core/bars';
// Turns what Pine's broker did into what reports and sweeps read.
import type { ReturnTotals } from '@marketglass/performance/return-totals';
import type { BrokerSettings } from '@marketglass/pine/broker/settings';
import type { BrokerResult, PineTrade } from '@marketglass/pine/broker/trade';
import type { FundingCharge } from '../simulation/funding.ts';
import { barOf, closeOf, type Moment, openOf } from '../simulation/moment.ts';
import type { Holding, Sink } from '../simulation/sink.ts';
import type { Leg } from '../simulation/study.ts';
import type { TariffFees } from '../simulation/tariff-fees.ts';
import { shorten } from './plots.ts';

const MAX_ID_LENGTH = 100;

/** A finished run of a script on one leg. The broker counts bars from the market's bar `skipped`. */
export interface Outcome {
  broker: BrokerResult;
  settings: BrokerSettings;
  skipped: number;
  tickSize: number;
  market: number;
  bars: Bars;
  leg: Leg;
}

/** Costs that the broker did not charge. They change no trade's size or timing. */
export interface ExtraCosts {
  /** A fraction a side. */
  fee: number;
  /** Where it is set, it is paid in place of `fee`. */
  tariffFees?: TariffFees | undefined;
  funding: readonly FundingCharge[];
}

/** A trade on the market's own bars. */
interface Position {
  trade: PineTrade;
  entered: Moment;
  left: Moment;
}

function positionOf(trade: PineTrade, skipped: number): Position {
  const entered = (trade.entersAtOpen ? openOf : closeOf)(trade.entryBar + skipped);
  const left = (trade.exitsAtOpen && trade.reason !== 'open' ? openOf : closeOf)(trade.exitBar + skipped);
  return { trade, entered, left };
}

/** Closes a trade at the last close, as a market order would. `orderShare` is its part of that one order. */
function closedAtEnd(trade: PineTrade, { settings, tickSize, bars, leg }: Outcome, orderShare: number): PineTrade {
  const { commissionType, commissionValue, slippageTicks, slippageFraction } = settings;
  const size = Math.abs(trade.quantity);
  const last = leg.to - 1;
  const spread = trade.quantity < 0 && bars.ask ? bars.ask.close[last]! - bars.close[last]! : 0;
  const slip = spread + slippageTicks * tickSize + slippageFraction * trade.exitPrice;
  const exitPrice = trade.exitPrice - Math.sign(trade.quantity) * slip;
  const charged = { percent: (size * exitPrice) / 100, cash_per_contract: size, cash_per_order: orderShare };
  const commission = commissionValue * charged[commissionType];
  const profit = trade.profit - size * slip - commission;
  return {
    ...trade,
    exitPrice,
    exitsAtOpen: false,
    profit,
    commission: trade.commission + commission,
    reason: 'signal',
  };
}

/** The index of the first charge that is due after `moment`. */
function firstDueAfter(charges: readonly FundingCharge[], moment: Moment): number {
  let low = 0;
  for (let high = charges.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (charges[middle]!.due <= moment) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The net position, in stretches that do not overlap, although pyramided trades do. */
function netHoldings(positions: readonly Position[], { market, settings }: Outcome): Holding[] {
  // A script that recalculates after a fill has seen that bar's close, so what it does in the bar earns no timing.
  const judgedAt = (moment: Moment) => (settings.calcOnOrderFills ? closeOf(barOf(moment)) : moment);
  const changes = positions.flatMap(({ trade: { quantity }, entered, left }) => [
    { moment: judgedAt(entered), quantity, count: 1 },
    { moment: judgedAt(left), quantity: -quantity, count: -1 },
  ]);
  changes.sort((a, b) => a.moment - b.moment);
  const holdings: Holding[] = [];
  let quantity = 0;
  let count = 0;
  for (const [index, change] of changes.entries()) {
    count += change.count;
    quantity = count === 0 ? 0 : quantity + change.quantity;
    const left = changes[index + 1]?.moment ?? change.moment;
    if (count > 0 && left > change.moment) holdings.push({ market, quantity, entered: change.moment, left });
  }
  return holdings;
}

function barsHeld(positions: readonly Position[], fillsAtClose: boolean): number {
  let held = 0;
  let counted = 0;
  for (const { trade, entered, left } of positions.toSorted((a, b) => a.entered - b.entered)) {
    // The bar of a fill at the close counts for the entry, so it does not count for the exit as well.
    const countsLastBar = left === closeOf(barOf(left)) && !(fillsAtClose && trade.reason === 'signal');
    const end = barOf(left) + Number(countsLastBar);
    held += Math.max(0, end - Math.max(counted, barOf(entered)));
    counted = Math.max(counted, end);
  }
  return held;
}

/** What each position pays on entering and on leaving. One that is still open is charged as held overnight. */
function tariffCharges(positions: readonly Position[], fees: TariffFees): { entry: number; exit: number }[] {
  const fills = positions.map(({ trade: { quantity, entryPrice, exitPrice, reason }, entered, left }) => {
    const isIntraday = reason !== 'open' && fees.isIntraday(barOf(entered), barOf(left));
    const entry = { bar: barOf(entered), quantity, price: entryPrice, isIntraday };
    const exit = { bar: barOf(left), quantity: -quantity, price: exitPrice, isIntraday };
    return reason === 'open' ? [entry] : [entry, exit];
  });
  const charges = fees.ofFills(fills.flat());
  return fills.map(([entry, exit]) => ({ entry: charges.get(entry!)!, exit: exit ? charges.get(exit)! : 0 }));
}

/** Reports a run to a sink. Returns the bar at which its equity reached zero, if it did. */
export function report(outcome: Outcome, extra: ExtraCosts, { returns, trades, journal }: Sink): number | undefined {
  const { broker, settings, skipped, market, leg } = outcome;
  const { time } = outcome.bars;
  // What each bar of the leg pays beyond the broker's own charges. Most runs pay nothing.
  let paid: Float64Array | undefined;
  const pay = (bar: number, amount: number) => {
    if (amount === 0) return 0;
    paid ??= new Float64Array(leg.to - leg.from);
    paid[Math.min(bar, leg.to - 1) - leg.from]! += amount;
    return amount;
  };
  const openCount = broker.trades.filter(({ reason }) => reason === 'open').length;
  const positions = broker.trades.map((trade) => {
    if (trade.reason !== 'open' || !leg.endsFlat) return positionOf(trade, skipped);
    const closed = closedAtEnd(trade, outcome, 1 / openCount);
    pay(leg.to - 1, trade.profit - closed.profit);
    return positionOf(closed, skipped);
  });

  const charged = extra.tariffFees && tariffCharges(positions, extra.tariffFees);
  for (let index = 0; index < positions.length; index++) {
    const { trade, entered, left } = positions[index]!;
    const { quantity, entryPrice, exitPrice, reason } = trade;
    const feeRate = extra.fee * Math.abs(quantity);
    const entryFee = charged?.[index]?.entry ?? feeRate * entryPrice;
    const exitFee = charged?.[index]?.exit ?? feeRate * exitPrice;
    const fees = pay(barOf(entered), entryFee) + (reason === 'open' ? 0 : pay(barOf(left), exitFee));
    let funding = 0;
    for (let next = firstDueAfter(extra.funding, entered); (extra.funding[next]?.due ?? Infinity) <= left; next++) {
      const { bar, perUnit } = extra.funding[next]!;
      funding += pay(Math.min(bar, barOf(left)), quantity * perUnit);
    }
    const pnl = trade.profit - fees - funding;
    trades.opened++;
    trades.fees += trade.commission + fees;
    trades.funding += funding;
    if (reason !== 'open') trades.addClosed(pnl);
    journal.trades?.push({
      market,
      quantity,
      entryTime: time[barOf(entered)]!,
      entryPrice,
      exitTime: time[barOf(left)]!,
      exitPrice,
      pnl,
      reason,
      detail: [
        shorten(trade.entryId, MAX_ID_LENGTH),
        shorten(trade.exitId, MAX_ID_LENGTH),
        trade.runup,
        trade.drawdown,
      ],
    });
  }
  trades.unaffordable += broker.unaffordableEntries;
  trades.barsHeld += barsHeld(positions, settings.processOrdersOnClose);
  if (journal.holdings) for (const holding of netHoldings(positions, outcome)) journal.holdings.push(holding);

  if (!paid) addSteps(outcome, returns);
  if (!paid && !journal.equity && returns.equity > 0) return undefined;
  const unpaid = () => journal.equity?.subarray(leg.from, leg.to).fill(0) ?? new Float64Array(leg.to - leg.from);
  const equity = broker.equity.addTo(paid ? runningLoss(paid) : unpaid(), leg.from - skipped);
  if (paid) {
    returns.addCurve(equity);
    journal.equity?.set(equity, leg.from);
  }
  const ruin = returns.equity === 0 ? equity.findIndex((value) => value <= 0) : -1;
  if (ruin < 0) return undefined;
  journal.equity?.fill(0, leg.from + ruin, leg.to);
  return leg.from + ruin;
}

/** Adds the leg's returns position by position, with no need for a curve. */
function addSteps({ broker: { equity }, bars, skipped, leg }: Outcome, returns: ReturnTotals): void {
  // A sweep has running sums over the market's own closes, which it uses only if it is given that very array.
  const isMarketClose = equity.closes.buffer === bars.close.buffer;
  const prices = isMarketClose ? bars.close : equity.closes;
  const shift = isMarketClose ? skipped : 0;
  for (let step = 0; step < equity.starts.length && returns.equity > 0; step++) {
    const from = Math.max(equity.starts[step]!, leg.from - skipped) + shift;
    const end = Math.min(equity.endOf(step), leg.to - skipped) + shift;
    if (from >= end) continue;
    const size = equity.sizes[step]!;
    // With no position, every return after the first is zero and adds nothing.
    const to = size === 0 ? from + 1 : end;
    const reached = returns.addPosition(prices, from, to, equity.balances[step]!, size, equity.averagePrices[step]!);
    if (reached < to) returns.addRuin();
  }
}

/** Turns what each bar paid into the change in equity from all payments so far, in place. */
function runningLoss(paid: Float64Array): Float64Array {
  for (let bar = 0, total = 0; bar < paid.length; bar++) {
    total += paid[bar]!;
    paid[bar] = -total;
  }
  return paid;
}
