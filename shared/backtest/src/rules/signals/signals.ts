import { keepShapeOf } from '@marketglass/core/shapes';
import { LRUCache } from 'lru-cache';
import type { Condition, Operator, Rules, Side } from '../rules.ts';
import { type Bits, emptyBits } from './bits.ts';
import type { Comparer, Comparison } from './comparer.ts';
import { type Lines, operandId } from './lines.ts';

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

const COMPARISONS_KEPT = 32;

const isCross = (operator: Operator) => operator === 'cross_above' || operator === 'cross_below';

/** With `both` and no tagged condition, the exit signal is a short entry. */
export function alwaysReverses({ direction, entry_conditions, exit_conditions }: Rules): boolean {
  return (
    direction === 'both' && !entry_conditions.some(({ side }) => side) && !exit_conditions.some(({ side }) => side)
  );
}

function applyOperator(operator: Operator, { above, below, defined }: Comparison, into: Bits): void {
  if (isCross(operator)) {
    const beyond = operator === 'cross_above' ? above : below;
    let carried = 0;
    for (let word = 0; word < into.length; word++) {
      const notYet = defined[word]! & ~beyond[word]!;
      into[word] = beyond[word]! & ((notYet << 1) | carried);
      carried = notYet >>> 31;
    }
    return;
  }
  const ifAbove = operator === 'gt' || operator === 'gte' || operator === 'ne' ? -1 : 0;
  const ifBelow = operator === 'lt' || operator === 'lte' || operator === 'ne' ? -1 : 0;
  const ifEqual = operator === 'eq' || operator === 'gte' || operator === 'lte' ? -1 : 0;
  for (let word = 0; word < into.length; word++) {
    const equal = defined[word]! & ~(above[word]! | below[word]!);
    into[word] = (above[word]! & ifAbove) | (below[word]! & ifBelow) | (equal & ifEqual);
  }
}

function keepCommon(bits: Bits, into: Bits): void {
  for (let word = 0; word < bits.length; word++) into[word]! &= bits[word]!;
}

function addAll(bits: Bits, into: Bits): void {
  for (let word = 0; word < bits.length; word++) into[word]! |= bits[word]!;
}

const comparisonId = ({ left, right }: Condition, indicators: Rules['indicators']) =>
  `${operandId(left, indicators)} ${operandId(right, indicators)}`;

/** Covers all that a sweep can vary and that signals depend on. */
function signalsId({ direction, entry_conditions, exit_conditions, indicators }: Rules): string {
  let id: string = direction;
  for (const list of [entry_conditions, exit_conditions]) {
    for (const condition of list) id += ` ${condition.operator} ${comparisonId(condition, indicators)}`;
  }
  return id;
}

/** Turns rules into one market's signals. It reuses its buffers, so a result is valid only until the next call. */
export class SignalMaker {
  readonly #lines: Lines;
  readonly #comparer: Comparer;
  readonly #newBits: () => Bits;
  readonly #comparisons = new LRUCache<string, Comparison>({ max: COMPARISONS_KEPT });
  readonly #holds: Bits;
  readonly #raw: Record<Side, { entry: Bits; exit: Bits }>;
  readonly #signals: Signals;
  /** Tells which rules `#signals` are for. */
  #signalsId = '';

  constructor(lines: Lines, comparer: Comparer, bars: number) {
    const bits = () => emptyBits(bars);
    this.#lines = lines;
    this.#comparer = comparer;
    this.#newBits = bits;
    this.#holds = bits();
    this.#raw = { long: { entry: bits(), exit: bits() }, short: { entry: bits(), exit: bits() } };
    this.#signals = { enter: bits(), enterShort: bits(), leaveLong: bits(), leaveShort: bits(), cancelled: bits() };
    keepShapeOf(this, bars);
  }

  comparison(condition: Condition, { indicators }: Rules): Comparison {
    const id = comparisonId(condition, indicators);
    const kept = this.#comparisons.get(id);
    if (kept) return kept;
    const spare = this.#comparisons.size === COMPARISONS_KEPT ? this.#comparisons.pop() : undefined;
    const comparison = spare ?? { above: this.#newBits(), below: this.#newBits(), defined: this.#newBits() };
    const left = this.#lines.of(condition.left, indicators);
    const right = typeof condition.right === 'number' ? condition.right : this.#lines.of(condition.right, indicators);
    this.#comparer.compare(left, right, comparison);
    this.#comparisons.set(id, comparison);
    return comparison;
  }

  holds(condition: Condition, rules: Rules, into = this.#holds): Bits {
    applyOperator(condition.operator, this.comparison(condition, rules), into);
    return into;
  }

  /** Combinations that differ only in stops, size or costs follow one another, and share their signals. */
  signals(rules: Rules): Signals {
    const id = signalsId(rules);
    if (id !== this.#signalsId) this.#fillSignals(rules);
    this.#signalsId = id;
    return this.#signals;
  }

  #fillSignals(rules: Rules): void {
    const { long, short } = this.#raw;
    if (rules.direction !== 'both') {
      this.#fillSide(rules, rules.direction);
      this.#cancelOnOneSide(rules.direction);
      return;
    }
    this.#fillSide(rules, 'long');
    if (alwaysReverses(rules)) {
      short.entry.set(long.exit);
      short.exit.fill(0);
      long.exit.fill(0);
    } else {
      this.#fillSide(rules, 'short');
    }
    this.#cancelOnBothSides();
  }

  #fillSide(rules: Rules, side: Side): void {
    const { entry, exit } = this.#raw[side];
    const applies = (condition: Condition) => (condition.side ?? side) === side;
    this.#combine(rules.entry_conditions.filter(applies), rules, keepCommon, entry);
    this.#combine(rules.exit_conditions.filter(applies), rules, addAll, exit);
  }

  #combine(conditions: readonly Condition[], rules: Rules, merge: typeof addAll, into: Bits): void {
    if (conditions.length === 0) into.fill(0);
    else this.holds(conditions[0]!, rules, into);
    for (let at = 1; at < conditions.length; at++) merge(this.holds(conditions[at]!, rules), into);
  }

  /** Does what `#cancelOnBothSides` would, in half the time. The other side is never entered, so needs no exits. */
  #cancelOnOneSide(side: Side): void {
    const { entry, exit } = this.#raw[side];
    const { enter, enterShort, leaveLong, leaveShort, cancelled } = this.#signals;
    const leave = side === 'long' ? leaveLong : leaveShort;
    for (let word = 0; word < enter.length; word++) {
      const clash = entry[word]! & exit[word]!;
      enter[word] = entry[word]! ^ clash;
      leave[word] = exit[word]! ^ clash;
      cancelled[word] = clash;
    }
    if (side === 'long') enterShort.fill(0);
    else enterShort.set(enter);
  }

  #cancelOnBothSides(): void {
    const { entry: longEntries, exit: longExits } = this.#raw.long;
    const { entry: shortEntries, exit: shortExits } = this.#raw.short;
    const { enter, enterShort, leaveLong, leaveShort, cancelled } = this.#signals;
    for (let word = 0; word < enter.length; word++) {
      const longClash = longEntries[word]! & longExits[word]!;
      const shortClash = shortEntries[word]! & shortExits[word]!;
      const long = longEntries[word]! ^ longClash;
      const short = shortEntries[word]! ^ shortClash;
      enter[word] = long ^ short;
      enterShort[word] = short & ~long;
      leaveLong[word] = (longExits[word]! ^ longClash) | (short & ~long);
      leaveShort[word] = (shortExits[word]! ^ shortClash) | (long & ~short);
      cancelled[word] = longClash | shortClash | (long & short);
    }
  }
}
