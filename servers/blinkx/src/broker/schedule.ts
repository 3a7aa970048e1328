import { DAY } from '@marketglass/core/time';
import { istMidnight } from '@marketglass/venue-blinkx';
import type { Tick } from '../prices/source.ts';
import { SortedQueue } from './sorted-queue.ts';

interface Job {
  key: string;
  /** Whether a candle that is still open when the job falls due is played first. */
  waitsForCandle: boolean;
  run(time: number): void;
}

/** What the broker does by the clock: lapsing orders and squaring off. */
export class Schedule {
  readonly #due = new SortedQueue<Job>();
  readonly #afterCandle = new Map<string, Job[]>();
  readonly #lastTicks: ReadonlyMap<string, Tick>;

  constructor(lastTicks: ReadonlyMap<string, Tick>) {
    this.#lastTicks = lastTicks;
  }

  add(time: number, job: Job): void {
    this.#due.add(time, job);
  }

  /** Runs the jobs that are due at or before `time`, in order. */
  runUpTo(time: number): void {
    for (let due = this.#due.nextLevel; due <= time; due = this.#due.nextLevel) {
      const job = this.#due.takeNext() as Job;
      if (job.waitsForCandle && this.#isInsideCandle(job.key, due)) this.#waitingFor(job.key).push(job);
      else job.run(due);
    }
  }

  /** Runs the jobs that were waiting for this candle's close. */
  runAfter({ key, time }: Tick): void {
    for (const job of this.#afterCandle.get(key)?.splice(0) ?? []) job.run(time);
  }

  #waitingFor(key: string): Job[] {
    const jobs = this.#afterCandle.get(key) ?? [];
    this.#afterCandle.set(key, jobs);
    return jobs;
  }

  /** Inside a candle the last price is its open, which may be hours old. A candle of several days is not waited for. */
  #isInsideCandle(key: string, time: number): boolean {
    const candle = this.#lastTicks.get(key)?.openCandle;
    return candle !== undefined && candle.since < time && candle.until <= istMidnight(time) + DAY;
  }
}
