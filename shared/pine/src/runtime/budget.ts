import { CodedError } from '@marketglass/core/errors';
import {
  BASE_STEPS_PER_RUN,
  MAX_HISTORY_VALUES,
  MAX_LIVE_ELEMENTS,
  MAX_STEPS_PER_BAR,
  STEPS_EARNED_PER_BAR,
} from '../limits.ts';
import { visitReachable } from './reachable.ts';

/** What a container or a string costs beyond its contents, in elements. */
export const OVERHEAD_ELEMENTS = 16;
export const CHARACTERS_PER_ELEMENT = 8;

const MIN_ELEMENTS_BETWEEN_COUNTS = MAX_LIVE_ELEMENTS / 16;
const STEPS_PER_COUNTED_ELEMENT = 10;

function stringElements(text: string): number {
  // Reading a character makes V8 flatten a string built from many pieces, which may take far more room than its text.
  return text.charCodeAt(0) >= 0 ? text.length / CHARACTERS_PER_ELEMENT : 0;
}

/** The work and memory of one run, with all of its requests. */
export class Budget {
  /** The steps left for this bar. Generated code counts it down. */
  left = MAX_STEPS_PER_BAR;
  /** The arrays that hold the script's variables and their history. */
  readonly roots: unknown[][] = [];
  private granted = MAX_STEPS_PER_BAR;
  private leftInRun = BASE_STEPS_PER_RUN;
  private live = 0;
  private allocated = 0;
  private allocatedBetweenCounts = MIN_ELEMENTS_BETWEEN_COUNTS;
  private reserved = 0;

  /** Refuses at once a run that is bound to use up its steps. */
  foresee(stepsPerBar: number, bars: number): void {
    const excess = stepsPerBar - STEPS_EARNED_PER_BAR;
    if (excess * bars <= BASE_STEPS_PER_RUN || excess <= 0) return;
    const cause = `The script takes ${stepsPerBar} steps a bar, and a run may take ${BASE_STEPS_PER_RUN} and ${STEPS_EARNED_PER_BAR} a bar.`;
    const advice = `Shorten it, or use at most ${Math.floor(BASE_STEPS_PER_RUN / excess)} bars, not ${bars}.`;
    throw new CodedError('limit_exceeded', `${cause} ${advice}`);
  }

  startBar(): void {
    if (this.allocated > this.allocatedBetweenCounts) this.countLive();
    const leftInRun = this.leftInRun + (STEPS_EARNED_PER_BAR - (this.granted - this.left));
    this.leftInRun = leftInRun;
    this.granted = leftInRun >= MAX_STEPS_PER_BAR ? MAX_STEPS_PER_BAR : Math.max(0, leftInRun) | 0;
    this.left = this.granted;
  }

  /** Bars that a run leaves out still earn their steps. */
  skipBars(bars: number): void {
    this.leftInRun += bars * STEPS_EARNED_PER_BAR;
  }

  /** About how many values the script holds, at most. */
  get held(): number {
    return this.live + this.allocated + this.reserved;
  }

  spend(steps: number): void {
    if (!(steps <= this.left)) this.stop();
    this.left -= steps | 0;
  }

  stop(): never {
    const cause =
      this.granted === MAX_STEPS_PER_BAR
        ? `One bar took over ${MAX_STEPS_PER_BAR} steps. Check that each loop ends.`
        : `The run took over ${BASE_STEPS_PER_RUN} steps and ${STEPS_EARNED_PER_BAR} a bar. Shorten its loops, or use fewer bars.`;
    throw new CodedError('limit_exceeded', cause);
  }

  allocate(elements: number): void {
    this.allocated += elements;
    if (!(this.live + this.allocated <= MAX_LIVE_ELEMENTS)) {
      const cause = `The script's collections, objects and strings would hold over ${MAX_LIVE_ELEMENTS} elements.`;
      throw new CodedError('limit_exceeded', `${cause} Drop old ones as you add new ones.`);
    }
    this.spend(elements);
  }

  reserve(values: number): void {
    this.reserved += values;
    if (this.reserved <= MAX_HISTORY_VALUES) return;
    throw new CodedError('limit_exceeded', `The script's series would keep over ${MAX_HISTORY_VALUES} past values.`);
  }

  /** Most of what a script makes is dropped within the bar, so only what it can still reach counts from here on. */
  private countLive(): void {
    let live = 0;
    visitReachable(this.roots, (_container, contents) => {
      live += OVERHEAD_ELEMENTS + contents.length;
      for (const value of contents) if (typeof value === 'string') live += stringElements(value);
    });
    this.live = live;
    this.allocated = 0;
    // Counts grow apart as they grow longer, until the limit is near.
    this.allocatedBetweenCounts = Math.max(MIN_ELEMENTS_BETWEEN_COUNTS, Math.min(live, (MAX_LIVE_ELEMENTS - live) / 2));
    this.leftInRun -= live * STEPS_PER_COUNTED_ELEMENT;
  }
}
