import { DAY, SECOND } from '@marketglass/core/time';

/** Net profit over time, with at most one point for each second. Its first point is the start, before any trade. */
export class ProfitCurve {
  readonly time: number[] = [];
  readonly profit: number[] = [];

  add(time: number, profit: number): void {
    const last = this.time.length - 1;
    const lastTime = this.time[last] ?? -Infinity;
    const isSameSecond = last > 0 && Math.floor(time / SECOND) <= Math.floor(lastTime / SECOND);
    // A flat stretch needs only its two ends, and the last point of each day for the daily returns.
    const staysFlat =
      profit === this.profit[last] &&
      profit === this.profit[last - 1] &&
      Math.floor(time / DAY) === Math.floor(lastTime / DAY);
    const point = isSameSecond || staysFlat ? last : last + 1;
    this.time[point] = Math.max(time, lastTime);
    this.profit[point] = profit;
  }
}
