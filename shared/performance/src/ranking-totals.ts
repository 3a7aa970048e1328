import { ReturnTotals } from './return-totals.ts';

/** With less cash than this share of its value, a position is all of the equity, but for rounding. */
const NO_CASH = 1e-14;
/** A difference of two running sums is trusted if it is at least this share of them, which leaves it 9 good digits. */
const MIN_SHARE_OF_SUM = 1e-7;

/** Running sums over a market's returns, from which those of any stretch follow by one subtraction. */
export class ReturnSums {
  readonly prices: Float64Array;
  /** For each bar: the returns up to it, their squares, and the squares of the negative ones. */
  readonly sums: Float64Array;

  constructor(prices: Float64Array) {
    this.prices = prices;
    this.sums = new Float64Array(3 * prices.length);
    accumulate(prices, this.sums);
  }
}

function accumulate(prices: Float64Array, sums: Float64Array): void {
  for (let bar = 1, at = 3; bar < prices.length; bar++, at += 3) {
    // A price at or below zero can ruin a position. NaN has every stretch that reaches it added bar by bar.
    const change = prices[bar]! > 0 ? (prices[bar]! - prices[bar - 1]!) / prices[bar - 1]! : Number.NaN;
    sums[at] = sums[at - 3]! + change;
    sums[at + 1] = sums[at - 2]! + change * change;
    sums[at + 2] = sums[at - 1]! + (change * (change - Math.abs(change))) / 2;
  }
}

/**
 * Totals for ranking a sweep's combinations by anything but drawdown, which they do not track. While all the equity is
 * in a long position, its returns are the market's own, so a stretch of any length is added in one step.
 */
export class RankingTotals extends ReturnTotals {
  readonly #market: ReturnSums;

  constructor(start: number, market: ReturnSums) {
    super(start);
    this.#market = market;
    this.trough = Number.NaN;
  }

  override addPosition(
    prices: Float64Array,
    from: number,
    to: number,
    cash: number,
    quantity: number,
    basis = 0,
  ): number {
    const market = this.#market;
    if (prices !== market.prices || to <= from + 1) return this.#addEach(prices, from, to, cash, quantity, basis);
    const { sums } = market;
    const firstEquity = cash + quantity * (prices[from]! - basis);
    const first = 3 * from;
    const last = 3 * (to - 1);
    const lossSquares = sums[last + 2]! - sums[first + 2]!;
    const isAllIn = Math.abs(cash - quantity * basis) < NO_CASH * firstEquity;
    const isPrecise = lossSquares > MIN_SHARE_OF_SUM * sums[last + 1]!;
    if (!(isAllIn && isPrecise)) return this.#addEach(prices, from, to, cash, quantity, basis);
    this.sum += sums[last]! - sums[first]!;
    this.squares += sums[last + 1]! - sums[first + 1]!;
    this.lossSquares += lossSquares;
    // The first bar's return starts from the equity before the fill, and so bears its costs.
    this.addReturnTo(firstEquity);
    this.equity = cash + quantity * (prices[to - 1]! - basis);
    return to;
  }

  override addBar(equity: number): void {
    this.addReturnTo(equity);
  }

  #addEach(prices: Float64Array, from: number, to: number, cash: number, quantity: number, basis: number): number {
    let last = +this.equity;
    let sum = 0;
    let squares = 0;
    let signedSquares = 0;
    let bar = from;
    for (; bar < to; bar++) {
      const equity = cash + quantity * (prices[bar]! - basis);
      if (equity <= 0) break;
      const change = (equity - last) / last;
      sum += change;
      squares += change * change;
      signedSquares += change * Math.abs(change);
      last = equity;
    }
    this.sum += sum;
    this.squares += squares;
    this.lossSquares += (squares - signedSquares) / 2;
    this.equity = last;
    return bar;
  }
}
