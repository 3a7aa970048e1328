import { chargesOf, type Tariff, tradingDayOf } from '@marketglass/core/tariff';
import { DAY } from '@marketglass/core/time';
import type { Market } from './study.ts';

/** One side of a trade. `quantity` is negative for a sale. */
export interface TariffFill {
  bar: number;
  quantity: number;
  price: number;
  isIntraday: boolean;
}

/** A broker's tariff, applied to fills on one market's bars. */
export class TariffFees {
  readonly #tariff: Tariff;
  readonly #times: Float64Array;
  readonly #barMs: number;

  /** Undefined for a market that pays a plain fraction. */
  static for({ tariff, bars }: Market, barMs: number): TariffFees | undefined {
    return tariff && new TariffFees(tariff, bars.time, barMs);
  }

  constructor(tariff: Tariff, times: Float64Array, barMs: number) {
    this.#tariff = tariff;
    this.#times = times;
    this.#barMs = barMs;
  }

  /** A trade inside one bar of several days is taken to have been held overnight, which costs more. */
  isIntraday(entryBar: number, exitBar: number): boolean {
    return this.#barMs <= DAY && this.#dayOf(entryBar) === this.#dayOf(exitBar);
  }

  /** The charges on an order that is one fill. `value` is negative for a sale. */
  ofOrder(bar: number, value: number, isIntraday: boolean): number {
    const size = Math.abs(value);
    return chargesOf(this.#tariff, {
      time: this.#times[bar]!,
      isBuy: value > 0,
      intradayValue: isIntraday ? size : 0,
      overnightValue: isIntraday ? 0 : size,
    }).total;
  }

  /** The largest size that `cash` pays for, with the charges of a position that is held overnight. */
  affordable(bar: number, side: number, price: number, cash: number, isWhole: boolean): number {
    const costOf = (size: number) => size * price + this.ofOrder(bar, side * size * price, false);
    // Charges never fall as an order grows, so this size is always paid for.
    const safe = Math.max(0, (cash - this.ofOrder(bar, side * cash, false)) / price);
    if (!isWhole) return safe;
    let low = Math.floor(safe);
    for (let high = Math.min(Math.floor(cash / price), Number.MAX_SAFE_INTEGER / 2); low < high; ) {
      const middle = Math.ceil((low + high) / 2);
      if (costOf(middle) <= cash) low = middle;
      else high = Math.floor(middle - 1);
    }
    return low;
  }

  /** Each fill's charges. Fills in one bar, on one side and at one price were one order, and share its charges. */
  ofFills(fills: readonly TariffFill[]): Map<TariffFill, number> {
    const orders = new Map<string, TariffFill[]>();
    for (const fill of fills.toSorted((a, b) => a.bar - b.bar)) {
      const key = `${fill.bar} ${fill.quantity > 0} ${fill.price}`;
      if (orders.has(key)) orders.get(key)!.push(fill);
      else orders.set(key, [fill]);
    }
    const fees = new Map<TariffFill, number>();
    let depositoryDay: number | undefined;
    for (const parts of orders.values()) {
      const { bar, quantity } = parts[0]!;
      const { total, depository } = chargesOf(this.#tariff, {
        time: this.#times[bar]!,
        isBuy: quantity > 0,
        intradayValue: valueOfFills(parts.filter(({ isIntraday }) => isIntraday)),
        overnightValue: valueOfFills(parts.filter(({ isIntraday }) => !isIntraday)),
        isDepositoryPaid: depositoryDay === this.#dayOf(bar),
      });
      if (depository > 0) depositoryDay = this.#dayOf(bar);
      const value = valueOfFills(parts);
      for (const fill of parts) fees.set(fill, (total * valueOfFills([fill])) / value);
    }
    return fees;
  }

  #dayOf(bar: number): number {
    return tradingDayOf(this.#tariff, this.#times[bar]!);
  }
}

const valueOfFills = (fills: readonly TariffFill[]) =>
  fills.reduce((total, { quantity, price }) => total + Math.abs(quantity * price), 0);
