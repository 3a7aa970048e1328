import { keepShapeOf } from '@marketglass/core/shapes';
import type { Condition, Rules, Side } from '../rules.ts';
import type { Bits } from './bits.ts';
import { type Comparer, rowBytes } from './comparer.ts';
import type { Lines } from './lines.ts';

/** What is known at each bar's close, after signals that contradict each other have been cancelled. */
export interface Signals {
  /** An entry on either side. */
  enter: Bits;
  enterShort: Bits;
  /** The side's own exit, or an entry on the other side. */
  leaveLong: Bits;
  leaveShort: Bits;
  cancelled: Bits;
}

/** With `both` and no tagged condition, the exit signal is a short entry. */
export function alwaysReverses({ direction, entry_conditions, exit_conditions }: Rules): boolean {
  return (
    direction === 'both' && !entry_conditions.some(({ side }) => side) && !exit_conditions.some(({ side }) => side)
  );
}

const signalsOf = (newRow: () => Bits): Signals => ({
  enter: newRow(),
  enterShort: newRow(),
  leaveLong: newRow(),
  leaveShort: newRow(),
  cancelled: newRow(),
});

/** Turns rules into one market's signals. It reuses its buffers, so a result is valid only until the next call. */
export class SignalMaker {
  readonly #lines: Lines;
  readonly #comparer: Comparer;
  readonly #bars: number;
  readonly #bytes: number;
  /** These are rows of the comparer, which other markets and studies use too. */
  readonly #holds: Bits;
  readonly #raw: Record<Side, { entry: Bits; exit: Bits }>;
  readonly #made: Signals;
  /** The market's own copy of `#made`. */
  readonly #signals: Signals;
  /** The same rows, but for those of the short side, which stay empty. */
  readonly #longSignals: Signals;

  constructor(lines: Lines, comparer: Comparer, bars: number) {
    let rows = 0;
    const row = () => comparer.scratchRow(rows++, bars);
    this.#lines = lines;
    this.#comparer = comparer;
    this.#bars = bars;
    this.#bytes = rowBytes(bars);
    this.#holds = row();
    this.#raw = { long: { entry: row(), exit: row() }, short: { entry: row(), exit: row() } };
    this.#made = signalsOf(row);
    this.#signals = signalsOf(() => new Int32Array(this.#holds.length));
    const never = new Int32Array(this.#holds.length);
    const { enter, leaveLong, cancelled } = this.#signals;
    this.#longSignals = { enter, enterShort: never, leaveLong, leaveShort: never, cancelled };
    keepShapeOf(this, bars);
  }

  /** The bars on which both sides of the condition have a value. */
  defined(condition: Condition, rules: Rules): Bits {
    return this.#comparer.rowAt(this.#compare(condition, rules).defined, this.#bars);
  }

  holds(condition: Condition, rules: Rules, into = this.#holds): Bits {
    const { above, below, defined } = this.#compare(condition, rules);
    this.#comparer.kernel[condition.operator](this.#bytes, above, below, defined, into.byteOffset);
    return into;
  }

  signals(rules: Rules): Signals {
    this.#fillSide(rules, 'long', rules.direction !== 'short');
    const signals = rules.direction === 'long' ? this.#cancelLong() : this.#cancelBothSides(rules);
    signals.enter.set(this.#made.enter);
    signals.leaveLong.set(this.#made.leaveLong);
    signals.cancelled.set(this.#made.cancelled);
    return signals;
  }

  #cancelLong(): Signals {
    const { entry, exit } = this.#raw.long;
    const { enter, leaveLong, cancelled } = this.#made;
    this.#comparer.kernel.cancelLong(
      this.#bytes,
      entry.byteOffset,
      exit.byteOffset,
      enter.byteOffset,
      leaveLong.byteOffset,
      cancelled.byteOffset,
    );
    return this.#longSignals;
  }

  #cancelBothSides(rules: Rules): Signals {
    const { long, short } = this.#raw;
    const reverses = alwaysReverses(rules);
    this.#fillSide(rules, 'short', !reverses);
    if (reverses) {
      short.entry.set(long.exit);
      long.exit.fill(0);
    }
    const { enter, enterShort, leaveLong, leaveShort, cancelled } = this.#made;
    this.#comparer.kernel.cancel(
      this.#bytes,
      long.entry.byteOffset,
      long.exit.byteOffset,
      short.entry.byteOffset,
      short.exit.byteOffset,
      enter.byteOffset,
      enterShort.byteOffset,
      leaveLong.byteOffset,
      leaveShort.byteOffset,
      cancelled.byteOffset,
    );
    this.#signals.enterShort.set(enterShort);
    this.#signals.leaveShort.set(leaveShort);
    return this.#signals;
  }

  #compare({ left, right }: Condition, { indicators }: Rules) {
    const leftLine = this.#lines.of(left, indicators);
    return this.#comparer.compare(leftLine, typeof right === 'number' ? right : this.#lines.of(right, indicators));
  }

  #fillSide(rules: Rules, side: Side, isTraded: boolean): void {
    const { entry, exit } = this.#raw[side];
    this.#combine(isTraded ? rules.entry_conditions : [], side, rules, 'keepCommon', entry);
    this.#combine(isTraded ? rules.exit_conditions : [], side, rules, 'addAll', exit);
  }

  /** With no condition for the side, no bar is flagged. */
  #combine(conditions: readonly Condition[], side: Side, rules: Rules, merge: 'keepCommon' | 'addAll', into: Bits) {
    let isFirst = true;
    for (const condition of conditions) {
      if ((condition.side ?? side) !== side) continue;
      if (isFirst) this.holds(condition, rules, into);
      else this.#comparer.kernel[merge](this.#bytes, this.holds(condition, rules).byteOffset, into.byteOffset);
      isFirst = false;
    }
    if (isFirst) into.fill(0);
  }
}
